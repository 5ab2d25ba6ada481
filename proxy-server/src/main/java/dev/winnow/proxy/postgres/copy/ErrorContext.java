package dev.winnow.proxy.postgres.copy;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where in a COPY's data the server was, by an error's CONTEXT. In each of its languages that has
 * the table's name, the line's number, and then perhaps a column's name before any colon.
 *
 * @param field -1 unless it was reading a field
 * @param innermost false if the error arose in a function that the COPY called
 * @param at where in the context the line's number starts
 */
record ErrorContext(int line, int field, boolean innermost, int at) {
  private static final Pattern LINE = Pattern.compile("\\d{1,9}");
  private static final String KOREAN_COPY = "복사";
  private static final String KOREAN_COLUMN = " 열";

  /** Null if the context names no line of this table's COPY. */
  static @Nullable ErrorContext in(String context, String table, List<String> columns) {
    int start = 0;
    for (String text : context.split("\n", -1)) {
      int named = text.indexOf(table);
      Matcher rest = LINE.matcher(text);
      if ((text.contains("COPY") || text.contains(KOREAN_COPY))
          && named >= 0
          && rest.find(named + table.length())) {
        int field = field(beforeValue(text.substring(rest.end()), columns), columns);
        return new ErrorContext(
            Integer.parseInt(rest.group()), field, start == 0, start + rest.start());
      }
      start += text.length() + 1;
    }
    return null;
  }

  /** The context that this was found in, with another line's number. */
  String renumbered(String context, long number) {
    return context.substring(0, at)
        + number
        + context.substring(at + Integer.toString(line).length());
  }

  /** Up to the first colon that is not in a column's name. */
  private static String beforeValue(String text, List<String> columns) {
    int first = text.indexOf(':');
    int from = first;
    for (String name : columns) {
      if (name.contains(":") && text.startsWith(name, first - name.indexOf(':'))) {
        from = Math.max(from, first - name.indexOf(':') + name.length());
      }
    }
    int end = text.indexOf(':', from);
    return end < 0 ? text : text.substring(0, end);
  }

  private static int field(String afterLine, List<String> columns) {
    String text = afterLine.stripTrailing();
    int found = -1;
    for (int i = 0; i < columns.size(); i++) {
      String name = " " + columns.get(i);
      if ((text.endsWith(name) || text.endsWith(name + KOREAN_COLUMN))
          && (found < 0 || columns.get(i).length() > columns.get(found).length())) {
        found = i;
      }
    }
    return found;
  }
}
