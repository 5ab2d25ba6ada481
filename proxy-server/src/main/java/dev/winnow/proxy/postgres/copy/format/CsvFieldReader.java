package dev.winnow.proxy.postgres.copy.format;

import java.util.List;

/** The fields of the CSV format, any part of which may be quoted. */
public final class CsvFieldReader extends LineFieldReader {
  private final byte quote;
  private final byte escape;

  public CsvFieldReader(CopyOptions options, List<String> columns, DataEncoding encoding) {
    super(options, columns, encoding, options.quote());
    this.quote = (byte) options.quote();
    this.escape = (byte) options.escape();
  }

  @Override
  int end(byte[] record, int from) {
    boolean quoted = false;
    int at = from;
    while (at < record.length && (quoted || record[at] != delimiter)) {
      if (quoted && escapes(record, at, record.length)) {
        at += 2;
      } else {
        quoted ^= record[at] == quote;
        at += step(record, at, record.length);
      }
    }
    return at;
  }

  @Override
  String unmarked(byte[] record, int from, int to) {
    byte[] text = new byte[to - from];
    int length = 0;
    boolean quoted = false;
    int at = from;
    while (at < to) {
      if (quoted && escapes(record, at, to)) {
        text[length++] = record[at + 1];
        at += 2;
      } else if (record[at] == quote) {
        quoted = !quoted;
        at++;
      } else {
        for (int end = at + step(record, at, to); at < end; at++) {
          text[length++] = record[at];
        }
      }
    }
    return encoding.data().decode(text, 0, length);
  }

  private boolean escapes(byte[] record, int at, int to) {
    return record[at] == escape
        && at + 1 < to
        && (record[at + 1] == quote || record[at + 1] == escape);
  }
}
