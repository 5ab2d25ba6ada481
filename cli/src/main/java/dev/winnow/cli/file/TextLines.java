package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts an input's text at LF, CRLF or CR. Each line keeps its end, as a quoted value may hold it.
 */
public final class TextLines implements Closeable {
  /** The most characters in a record. */
  public static final int MAX_RECORD_LENGTH = 4_000_000;

  // No decoder gives half a surrogate pair, so it can mark the place of bytes that are no text.
  private static final char UNDECODABLE = '\uDFFF';

  private final InputBytes input;
  private final Charset encoding;
  private final Reader in;
  private final char[] buffer = new char[1 << 15];
  private final StringBuilder longLine = new StringBuilder();
  private int at;
  private int end;
  private long number;

  public TextLines(InputBytes input, Charset encoding, LongConsumer progress) throws IOException {
    this.input = input;
    this.encoding = encoding;
    this.in =
        new InputStreamReader(
            input.open(progress),
            encoding
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNDECODABLE)));
  }

  /** Reads from the start, which does not count as progress. */
  public TextLines(InputBytes input, Charset encoding) throws IOException {
    this(input, encoding, bytes -> {});
  }

  /** Reads all, and so fails if any part cannot be read. */
  public static long count(InputBytes input, Charset encoding) throws IOException {
    try (TextLines text = new TextLines(input, encoding)) {
      while (text.next(false) != null) {
        // Only their number matters.
      }
      return text.number();
    }
  }

  public static String withoutEnd(String line) {
    return line.substring(0, endOf(line));
  }

  /** Where a line's end begins. */
  public static int endOf(String line) {
    int end = line.length();
    end -= end > 0 && line.charAt(end - 1) == '\n' ? 1 : 0;
    return end > 0 && line.charAt(end - 1) == '\r' ? end - 1 : end;
  }

  /** The next line, with an end even if it is the last; null after that. */
  public @Nullable String next() {
    return next(true);
  }

  /** A line that is not wanted may come as an empty text. */
  private @Nullable String next(boolean wanted) {
    if (!fill()) {
      return null;
    }
    number++;
    // Files that were joined have a byte-order mark each.
    if (buffer[at] == '\uFEFF') {
      at++;
    }
    longLine.setLength(0);
    while (fill()) {
      int from = at;
      char last = scan();
      if (longLine.length() + at - from > MAX_RECORD_LENGTH) {
        throw Failure.fatal(
            String.format(
                Locale.ROOT,
                "%s, line %d: the record is longer than %,d characters. Shorten or remove it.",
                input.name(),
                number,
                MAX_RECORD_LENGTH));
      }
      if (last == '\n' && longLine.isEmpty()) {
        return wanted ? new String(buffer, from, at - from) : "";
      }
      longLine.append(buffer, from, at - from);
      if (last == '\r' && fill() && buffer[at] == '\n') {
        longLine.append(buffer[at++]);
      }
      if (last == '\n' || last == '\r') {
        return longLine.toString();
      }
    }
    return longLine.append('\n').toString();
  }

  /** The next line that is not blank; null if there is none. */
  public @Nullable String nextFilled() {
    String line = next();
    while (line != null && line.isBlank()) {
      line = next();
    }
    return line;
  }

  /** The last line's number, from 1. */
  public long number() {
    return number;
  }

  /** Moves past the next line end, or to the buffer's end, and gives the last character passed. */
  private char scan() {
    char[] text = buffer;
    int from = at;
    int to = end;
    for (int next = from; next < to; next++) {
      char unit = text[next];
      if (unit > '\r' && unit != UNDECODABLE) {
        continue;
      }
      if (unit == '\n' || unit == '\r') {
        at = next + 1;
        return unit;
      }
      char before =
          next > from
              ? text[next - 1]
              : longLine.isEmpty() ? 0 : longLine.charAt(longLine.length() - 1);
      if (unit == UNDECODABLE && !Character.isHighSurrogate(before)) {
        throw Failure.fatal(
            "%s, line %s: the text is not %s. Name the file's encoding with --encoding, such as windows-1252 or UTF-16, or save it as CSV in UTF-8."
                .formatted(input.name(), number, encoding));
      }
    }
    at = to;
    return text[to - 1];
  }

  private boolean fill() {
    if (at == end) {
      try {
        end = Math.max(0, in.read(buffer));
        at = 0;
      } catch (IOException failure) {
        throw input.unreadable(failure);
      }
    }
    return at < end;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
