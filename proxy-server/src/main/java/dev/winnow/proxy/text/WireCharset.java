package dev.winnow.proxy.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns a client's bytes into text and back without loss. A byte that is no part of a character, as
 * in a binary literal, becomes half a surrogate pair, which real text never holds.
 */
public final class WireCharset {
  public static final WireCharset UTF8 = new WireCharset(UTF_8);

  private static final char ESCAPED = '\uDC00';
  private static final int MAX_CHARACTER_BYTES = 4;

  private final Charset charset;
  private final Pairs pairs;

  public WireCharset(Charset charset) {
    this.charset = charset;
    this.pairs = Pairs.of(charset);
  }

  public Charset charset() {
    return charset;
  }

  public String decode(byte[] bytes) {
    return decode(bytes, 0, bytes.length);
  }

  public String decode(byte[] bytes, int from, int to) {
    String whole = exactly(bytes, from, to);
    if (whole != null) {
      return whole;
    }
    StringBuilder text = new StringBuilder(to - from);
    int at = from;
    while (at < to) {
      if (bytes[at] >= 0) {
        text.append((char) bytes[at++]);
      } else {
        at = appendCharacter(bytes, at, to, text);
      }
    }
    return text.toString();
  }

  /** The bytes that gave this text. A character that the client's set lacks becomes {@code ?}. */
  public byte[] encode(String text) {
    int escaped = nextEscaped(text, 0);
    if (escaped < 0) {
      return text.getBytes(charset);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
    int copied = 0;
    for (; escaped >= 0; escaped = nextEscaped(text, copied)) {
      if (escaped > copied) {
        bytes.writeBytes(text.substring(copied, escaped).getBytes(charset));
      }
      bytes.write(text.charAt(escaped) - ESCAPED);
      copied = escaped + 1;
    }
    bytes.writeBytes(text.substring(copied).getBytes(charset));
    return bytes.toByteArray();
  }

  /** Whether these bytes are one character, though the second may look like ASCII. */
  public boolean joins(int first, int second) {
    return pairs.join(first, second);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WireCharset same && same.charset.equals(charset);
  }

  @Override
  public int hashCode() {
    return charset.hashCode();
  }

  /** Whether all the bytes that gave this text were parts of characters. */
  public static boolean isText(String decoded) {
    return nextEscaped(decoded, 0) < 0;
  }

  private static int nextEscaped(String text, int from) {
    for (int i = from; i < text.length(); i++) {
      if ((text.charAt(i) & 0xFF00) == ESCAPED
          && (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1)))) {
        return i;
      }
    }
    return -1;
  }

  /** Null unless the text gives these very bytes again. */
  private @Nullable String exactly(byte[] bytes, int from, int to) {
    String text = new String(bytes, from, to - from, charset);
    if (charset.equals(UTF_8) && text.indexOf('\uFFFD') < 0) {
      return text;
    }
    byte[] again = text.getBytes(charset);
    return Arrays.equals(again, 0, again.length, bytes, from, to) ? text : null;
  }

  private int appendCharacter(byte[] bytes, int at, int to, StringBuilder text) {
    boolean pair = at + 1 < to && pairs.join(bytes[at] & 0xFF, bytes[at + 1] & 0xFF);
    boolean utf8 = charset.equals(UTF_8);
    int shortest = utf8 ? utf8Length(bytes, at, to) : at + (pair ? 2 : 1);
    int longest = utf8 || pair ? shortest : Math.min(to, at + MAX_CHARACTER_BYTES);
    for (int end = shortest; end <= longest && end > at; end++) {
      String character = exactly(bytes, at, end);
      if (character != null) {
        text.append(character);
        return end;
      }
    }
    // The server does not see a backslash in the second half of a pair, so neither may the lexer.
    int end = at + (pair ? 2 : 1);
    for (int i = at; i < end; i++) {
      text.append((char) (ESCAPED + (bytes[i] & 0xFF)));
    }
    return end;
  }

  /** Where the sequence that starts here ends; {@code at} if it is plainly none. */
  private static int utf8Length(byte[] bytes, int at, int to) {
    int length = Integer.numberOfLeadingZeros(~bytes[at] << 24);
    boolean plausible =
        length >= 2
            && length <= MAX_CHARACTER_BYTES
            && at + length <= to
            && (bytes[at + 1] & 0xC0) == 0x80;
    return plausible ? at + length : at;
  }

  /** The sets in which a character's second byte may look like ASCII. */
  private enum Pairs {
    NONE,
    SHIFT_JIS,
    BIG5,
    GBK;

    static Pairs of(Charset charset) {
      return switch (charset.name()) {
        case "Shift_JIS", "windows-31j", "x-SJIS_0213" -> SHIFT_JIS;
        case "Big5", "x-windows-950" -> BIG5;
        case "GBK", "GB18030" -> GBK;
        default -> NONE;
      };
    }

    /** Whether a server reads these two bytes as one character, even if they mean none. */
    boolean join(int first, int second) {
      boolean low = second >= 0x40 && second <= 0x7E;
      return switch (this) {
        case NONE -> false;
        case SHIFT_JIS ->
            ((first >= 0x81 && first <= 0x9F) || (first >= 0xE0 && first <= 0xFC))
                && (low || (second >= 0x80 && second <= 0xFC));
        case BIG5 -> first >= 0xA1 && first <= 0xF9 && (low || (second >= 0xA1 && second <= 0xFE));
        case GBK -> first >= 0x81 && first <= 0xFE && (low || (second >= 0x80 && second <= 0xFE));
      };
    }
  }
}
