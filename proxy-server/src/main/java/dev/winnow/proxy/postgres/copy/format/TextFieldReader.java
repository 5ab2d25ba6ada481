package dev.winnow.proxy.postgres.copy.format;

import java.io.ByteArrayOutputStream;
import java.util.List;

/** The fields of the text format, in which a backslash escapes what follows. */
public final class TextFieldReader extends LineFieldReader {
  public TextFieldReader(CopyOptions options, List<String> columns, DataEncoding encoding) {
    super(options, columns, encoding, '\\');
  }

  @Override
  int end(byte[] record, int from) {
    int at = from;
    while (at < record.length && record[at] != delimiter) {
      at += record[at] == '\\' && at + 1 < record.length ? 1 : 0;
      at += step(record, at, record.length);
    }
    return at;
  }

  @Override
  String unmarked(byte[] record, int from, int to) {
    // Escapes give bytes of the server's encoding, and may spell a part of a character.
    ByteArrayOutputStream stored = new ByteArrayOutputStream(to - from);
    StringBuilder text = new StringBuilder();
    int plain = from;
    int at = from;
    while (at < to) {
      if (record[at] != '\\') {
        at += step(record, at, to);
        continue;
      }
      addPlain(record, plain, at, stored, text);
      plain = at + 1 < to && record[at + 1] >= 0 ? unescape(record, at + 1, to, stored) : at + 1;
      at = plain;
    }
    addPlain(record, plain, to, stored, text);
    return text + encoding.server().decode(stored.toByteArray());
  }

  private void addPlain(
      byte[] record, int from, int to, ByteArrayOutputStream stored, StringBuilder text) {
    if (encoding.data().charset().equals(encoding.server().charset())) {
      stored.write(record, from, to - from);
    } else if (from < to) {
      text.append(encoding.server().decode(stored.toByteArray()));
      text.append(encoding.data().decode(record, from, to));
      stored.reset();
    }
  }

  /** Writes the byte that the escape after a backslash stands for, and gives where it ends. */
  private static int unescape(byte[] record, int from, int to, ByteArrayOutputStream out) {
    boolean hex = record[from] == 'x';
    int radix = hex ? 16 : 8;
    int first = hex ? from + 1 : from;
    int at = first;
    int number = 0;
    while (at < Math.min(to, from + 3) && Character.digit(record[at], radix) >= 0) {
      number = number * radix + Character.digit(record[at++], radix);
    }
    if (at > first) {
      out.write(number);
      return at;
    }
    int control = "btnvfr".indexOf(record[from]);
    out.write(control < 0 ? record[from] : '\b' + control);
    return from + 1;
  }
}
