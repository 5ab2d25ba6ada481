package dev.winnow.proxy.mysql.loaddata;

import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.text.WireCharset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the text of a LOAD DATA LOCAL. */
public final class LoadDataParser {
  private static final Pattern HEX = Pattern.compile("0x((?:\\p{XDigit}{2})+)");
  private static final Pattern NAME = Pattern.compile("\\w{1,32}");
  private static final int MAX_COUNT_DIGITS = 18;

  private final Cursor cursor;
  private final WireCharset charset;
  private byte[] fieldEnd = {'\t'};
  private byte[] quote = {};
  private byte[] escape = {'\\'};
  private byte[] lineStart = {};
  private byte @Nullable [] lineEnd;

  private LoadDataParser(Cursor cursor, WireCharset charset) {
    this.cursor = cursor;
    this.charset = charset;
  }

  /**
   * Null unless the text is a LOAD DATA LOCAL that inserts can carry out. They cannot replace rows,
   * follow SET STATEMENT, or cut fields to the widths of their columns.
   */
  public static @Nullable LoadDataStatement parse(String sql, SessionVariables variables) {
    Cursor cursor = new Cursor(sql, variables.syntax());
    if (!cursor.take("LOAD", "DATA")) {
      return null;
    }
    cursor.takeAny("LOW_PRIORITY", "CONCURRENT");
    try {
      return cursor.take("LOCAL", "INFILE") && !cursor.malformed()
          ? new LoadDataParser(cursor, variables.charset()).read()
          : null;
    } catch (OtherForm leftToTheServer) {
      return null;
    }
  }

  private LoadDataStatement read() throws OtherForm {
    String file = required(cursor.takeString());

    cursor.take("IGNORE");
    expect(cursor.take("INTO", "TABLE"));
    int start = cursor.index();
    List<Identifier> table = cursor.takeQualifiedName();
    expect(!table.isEmpty());
    if (cursor.take("PARTITION")) {
      expect(cursor.sees('('));
      cursor.skip();
    }
    String tableText = cursor.textSince(start);
    String fileCharset =
        cursor.take("CHARACTER", "SET") || cursor.take("CHARSET") ? charsetName() : null;
    FileFormat format = format();
    List<LoadDataStatement.Target> targets = targets();
    List<LoadDataStatement.Assignment> assignments = assignments();
    expect(cursor.done());
    expect(
        format.fieldEnd().length > 0
            && format.lineEnd().length > 0
            && !Arrays.equals(format.fieldEnd(), format.lineEnd()));
    return new LoadDataStatement(file, table, tableText, fileCharset, format, targets, assignments);
  }

  private @Nullable String charsetName() throws OtherForm {
    Identifier name = cursor.takeName();
    String text =
        (name == null ? required(cursor.takeString()) : name.text()).toLowerCase(Locale.ROOT);
    expect(NAME.matcher(text).matches());
    return text.equals("default") ? null : text;
  }

  private FileFormat format() throws OtherForm {
    for (boolean more = cursor.takeAny("FIELDS", "COLUMNS"); more; ) {
      if (cursor.take("TERMINATED", "BY")) {
        fieldEnd = marker();
      } else if (cursor.take("OPTIONALLY", "ENCLOSED", "BY") || cursor.take("ENCLOSED", "BY")) {
        quote = marker();
      } else if (cursor.take("ESCAPED", "BY")) {
        escape = marker();
      } else {
        more = false;
      }
    }
    for (boolean more = cursor.take("LINES"); more; ) {
      if (cursor.take("STARTING", "BY")) {
        lineStart = marker();
      } else if (cursor.take("TERMINATED", "BY")) {
        lineEnd = marker();
      } else {
        more = false;
      }
    }
    expect(quote.length <= 1 && escape.length <= 1);
    return new FileFormat(
        fieldEnd,
        quote.length == 0 ? -1 : quote[0] & 0xFF,
        escape.length == 0 ? -1 : escape[0] & 0xFF,
        lineStart,
        lineEnd == null ? new byte[] {'\n'} : lineEnd,
        lineEnd != null,
        cursor.take("IGNORE") ? ignoredLines() : 0);
  }

  private long ignoredLines() throws OtherForm {
    String digits = required(cursor.takeNumber());
    expect(cursor.takeAny("LINES", "ROWS"));
    expect(digits.length() <= MAX_COUNT_DIGITS && digits.chars().allMatch(Character::isDigit));
    return Long.parseLong(digits);
  }

  private byte[] marker() throws OtherForm {
    boolean hexadecimal = cursor.take("X");
    String text = cursor.takeString();
    if (text != null && !hexadecimal) {
      return charset.encode(text);
    }
    expect(text != null || !cursor.done());
    Matcher digits = HEX.matcher(text != null ? "0x" + text : cursor.takeToken());
    expect(digits.matches());
    return HexFormat.of().parseHex(digits.group(1));
  }

  private List<LoadDataStatement.Target> targets() throws OtherForm {
    List<LoadDataStatement.Target> targets = new ArrayList<>();
    if (cursor.take('(') && !cursor.take(')')) {
      do {
        String variable = UserVariables.take(cursor);
        targets.add(
            variable == null
                ? new LoadDataStatement.Target(column(), false)
                : new LoadDataStatement.Target(new Identifier(variable, false), true));
      } while (cursor.take(','));
      expect(cursor.take(')'));
    }
    return targets;
  }

  private List<LoadDataStatement.Assignment> assignments() throws OtherForm {
    List<LoadDataStatement.Assignment> assignments = new ArrayList<>();
    for (boolean next = cursor.take("SET"); next; next = cursor.take(',')) {
      Identifier column = column();
      cursor.take(':');
      expect(cursor.take('='));
      int start = cursor.index();
      while (!cursor.done() && !cursor.sees(',')) {
        expect(!cursor.sees(';'));
        cursor.skip();
      }
      assignments.add(new LoadDataStatement.Assignment(column, cursor.textSince(start)));
    }
    return assignments;
  }

  private Identifier column() throws OtherForm {
    List<Identifier> name = cursor.takeQualifiedName();
    expect(!name.isEmpty());
    return name.get(name.size() - 1);
  }

  private static String required(@Nullable String value) throws OtherForm {
    expect(value != null);
    return Objects.requireNonNull(value);
  }

  private static void expect(boolean understood) throws OtherForm {
    if (!understood) {
      throw new OtherForm();
    }
  }

  private static final class OtherForm extends Exception {
    private static final long serialVersionUID = 1L;
  }
}
