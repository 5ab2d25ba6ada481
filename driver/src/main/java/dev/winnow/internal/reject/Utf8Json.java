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
  private static final int CHARACTERS_AT_ONCE = 1 << 13;

  private final OutputStream out;
  private final StringBuilder pending = new StringBuilder();

  Utf8Json(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(char[] text, int from, int count) throws IOException {
    write(new String(text, from, count), 0, count);
  }

  @Override
  public void write(String text, int from, int count) throws IOException {
    for (int i = from; i < from + count; i++) {
      write(text.charAt(i));
    }
  }

  @Override
  public void write(int unit) throws IOException {
    if (Character.isSurrogate((char) unit)) {
      pending.append("\\u").append(Integer.toHexString(unit));
    } else {
      pending.append((char) unit);
    }
    if (pending.length() >= CHARACTERS_AT_ONCE) {
      flush();
    }
  }

  @Override
  public void flush() throws IOException {
    out.write(pending.toString().getBytes(StandardCharsets.UTF_8));
    pending.setLength(0);
  }

  @Override
  public void close() throws IOException {
    flush();
  }
}
