package dev.winnow.cli.rejects.source;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream at LF, CRLF or CR before it is decoded, so that bad bytes spoil only their line.
 */
final class ByteLines {
  private final InputStream in;
  private final int maxBytes;
  private final byte[] buffer = new byte[1 << 16];
  private int at;
  private int end;
  private boolean afterReturn;
  private boolean tooLong;

  ByteLines(InputStream in, int maxBytes) {
    this.in = in;
    this.maxBytes = maxBytes;
  }

  /** The next line without its end; empty if it is too long; null after the last. */
  byte @Nullable [] next() throws IOException {
    if (afterReturn && fill() && buffer[at] == '\n') {
      at++;
    }
    afterReturn = false;
    if (!fill()) {
      return null;
    }
    tooLong = false;
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    while (fill()) {
      int from = at;
      while (at < end && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      tooLong |= line.size() + (at - from) > maxBytes;
      if (!tooLong) {
        line.write(buffer, from, at - from);
      }
      if (at < end) {
        afterReturn = buffer[at++] == '\r';
        break;
      }
    }
    return tooLong ? new byte[0] : line.toByteArray();
  }

  boolean tooLong() {
    return tooLong;
  }

  private boolean fill() throws IOException {
    if (at == end) {
      at = 0;
      end = Math.max(0, in.read(buffer));
    }
    return at < end;
  }
}
