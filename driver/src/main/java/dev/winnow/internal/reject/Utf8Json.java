package dev.winnow.internal.reject;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/**
 * Collects JSON text as UTF-8. It escapes surrogates, as a rejected value may hold half a pair,
 * which UTF-8 would lose.
 */
final class Utf8Json extends Writer {
  private static final int MOST_BYTES_OF_A_UNIT = 6;

  private final OutputStream out;
  private final byte[] pending = new byte[1 << 10];
  private int size;

  Utf8Json(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(char[] text, int from, int count) throws IOException {
    write(new String(text, from, count), 0, count);
  }

  @Override
  public void write(String text, int from, int count) throws IOException {
    byte[] bytes = pending;
    int end = size;
    for (int i = from; i < from + count; i++) {
      char unit = text.charAt(i);
      if (unit < 128 && end < bytes.length) {
        bytes[end++] = (byte) unit;
      } else {
        size = end;
        write(unit);
        end = size;
      }
    }
    size = end;
  }

  @Override
  public void write(int unit) throws IOException {
    if (size > pending.length - MOST_BYTES_OF_A_UNIT) {
      flush();
    }
    if (unit < 128) {
      pending[size++] = (byte) unit;
      return;
    }
    String text =
        Character.isSurrogate((char) unit)
            ? "\\u" + Integer.toHexString(unit)
            : String.valueOf((char) unit);
    for (byte each : text.getBytes(StandardCharsets.UTF_8)) {
      pending[size++] = each;
    }
  }

  /** Adds what another has collected. */
  void write(byte[] json) throws IOException {
    if (json.length > pending.length - size) {
      flush();
      out.write(json);
    } else {
      System.arraycopy(json, 0, pending, size, json.length);
      size += json.length;
    }
  }

  @Override
  public void flush() throws IOException {
    out.write(pending, 0, size);
    size = 0;
  }

  @Override
  public void close() throws IOException {
    flush();
  }
}
