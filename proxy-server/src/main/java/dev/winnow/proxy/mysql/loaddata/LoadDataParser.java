package dev.winnow.proxy.mysql.loaddata;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Words;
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

/** Reads what follows LOAD DATA LOCAL INFILE. */
final class LoadDataParser {
  private static final Pattern HEX = Pattern.compile("0x((?:\\p{XDigit}{2})+)");
  private static final Pattern NAME = Pattern.compile("\\w{1,32}");
  private static final int MAX_COUNT_DIGITS = 18;

  private final Words words;
  private final WireCharset charset;
  private byte[] fieldEnd = {'\t'};
  private byte[] quote = {};
  private byte[] escape = {'\\'};
  private byte[] lineStart = {};
  private byte @Nullable [] lineEnd;

  LoadDataParser(Words words, WireCharset charset) {
    this.words = words;
    this.charset = charset;
  }

  LoadDataStatement read(boolean withSettings) throws DatabaseError {
    String file = required(words.takeString());
    boolean replaces = words.take("REPLACE");
    words.take("IGNORE");
    expect(words.take("INTO", "TABLE"));
    int start = words.place();
    List<Identifier> table = words.takeQualifiedName();
    expect(!table.isEmpty());
    if (words.take("PARTITION")) {
      expect(words.sees('('));
      words.skip();
    }
    String tableText = words.textSince(start);
    String fileCharset =
        words.take("CHARACTER", "SET") || words.take("CHARSET") ? charsetName() : null;
    FileFormat format = format();
    List<LoadDataStatement.Target> targets = targets();
    List<LoadDataStatement.Assignment> assignments = assignments();
    expect(words.done());
    return new LoadDataStatement(
        file,
        table,
        tableText,
        fileCharset,
        format,
        targets,
        assignments,
        replaces
            ? "REPLACE deletes stored rows. Leave it out."
            : withSettings ? "SET STATEMENT stands before it. Use SET." : unsupported(format));
  }

  private static @Nullable String unsupported(FileFormat format) {
    return format.fieldEnd().length == 0
            || format.lineEnd().length == 0
            || Arrays.equals(format.fieldEnd(), format.lineEnd())
        ? "fields and lines each need a terminator of their own."
        : null;
  }

  private @Nullable String charsetName() throws DatabaseError {
    Identifier name = words.takeName();
    String text =
        (name == null ? required(words.takeString()) : name.text()).toLowerCase(Locale.ROOT);
    expect(NAME.matcher(text).matches());
    return text.equals("default") ? null : text;
  }

  private FileFormat format() throws DatabaseError {
    for (boolean more = words.takeAny("FIELDS", "COLUMNS"); more; ) {
      if (words.take("TERMINATED", "BY")) {
        fieldEnd = marker();
      } else if (words.take("OPTIONALLY", "ENCLOSED", "BY") || words.take("ENCLOSED", "BY")) {
        quote = marker();
      } else if (words.take("ESCAPED", "BY")) {
        escape = marker();
      } else {
        more = false;
      }
    }
    for (boolean more = words.take("LINES"); more; ) {
      if (words.take("STARTING", "BY")) {
        lineStart = marker();
      } else if (words.take("TERMINATED", "BY")) {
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
        words.take("IGNORE") ? ignoredLines() : 0);
  }

  private long ignoredLines() throws DatabaseError {
    String digits = required(words.takeNumber());
    expect(words.takeAny("LINES", "ROWS"));
    expect(digits.length() <= MAX_COUNT_DIGITS && digits.chars().allMatch(Character::isDigit));
    return Long.parseLong(digits);
  }

  private byte[] marker() throws DatabaseError {
    boolean hexadecimal = words.take("X");
    String text = words.takeString();
    if (text != null && !hexadecimal) {
      return charset.encode(text);
    }
    expect(text != null || !words.done());
    Matcher digits = HEX.matcher(text != null ? "0x" + text : words.takeToken());
    expect(digits.matches());
    return HexFormat.of().parseHex(digits.group(1));
  }

  private List<LoadDataStatement.Target> targets() throws DatabaseError {
    List<LoadDataStatement.Target> targets = new ArrayList<>();
    if (words.take('(') && !words.take(')')) {
      do {
        String variable = UserVariables.take(words);
        targets.add(
            variable == null
                ? new LoadDataStatement.Target(column(), false)
                : new LoadDataStatement.Target(new Identifier(variable, false), true));
      } while (words.take(','));
      expect(words.take(')'));
    }
    return targets;
  }

  private List<LoadDataStatement.Assignment> assignments() throws DatabaseError {
    List<LoadDataStatement.Assignment> assignments = new ArrayList<>();
    for (boolean next = words.take("SET"); next; next = words.take(',')) {
      Identifier column = column();
      words.take(':');
      expect(words.take('='));
      int start = words.place();
      while (!words.done() && !words.sees(',')) {
        expect(!words.sees(';'));
        words.skip();
      }
      assignments.add(new LoadDataStatement.Assignment(column, words.textSince(start)));
    }
    return assignments;
  }

  private Identifier column() throws DatabaseError {
    List<Identifier> name = words.takeQualifiedName();
    expect(!name.isEmpty());
    return name.get(name.size() - 1);
  }

  private String required(@Nullable String value) throws DatabaseError {
    expect(value != null);
    return Objects.requireNonNull(value);
  }

  private void expect(boolean understood) throws DatabaseError {
    if (!understood) {
      throw LoadDataStatement.refusal(
          "its text is not understood "
              + (words.done() ? "at its end." : "at " + words.takeToken() + "."));
    }
  }
}
