package dev.winnow.internal.binding;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.StringReader;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import org.jspecify.annotations.Nullable;

/** Reads content that was captured from a stream: a byte array, a string or a {@link Spool}. */
public final class Lobs {
  private Lobs() {}

  static InputStream bytes(Object content) {
    return content instanceof Spool spool
        ? spool.bytes()
        : new ByteArrayInputStream((byte[]) content);
  }

  static Reader characters(Object content) {
    return new WholeCharacters(
        content instanceof Spool spool ? spool.characters() : new StringReader((String) content));
  }

  /** A read-only Blob or Clob over the content. */
  public static <T> T standIn(Class<T> type, Object content) {
    return type.cast(
        Proxy.newProxyInstance(
            Lobs.class.getClassLoader(),
            new Class<?>[] {type},
            (lob, method, arguments) -> answer(content, lob, method, arguments)));
  }

  @SuppressWarnings("ReferenceEquality")
  private static @Nullable Object answer(
      Object content, Object lob, Method method, Object[] arguments)
      throws IOException, SQLException {
    return switch (method.getName() + "/" + method.getParameterCount()) {
      case "length/0" -> length(content);
      case "getBinaryStream/0" -> bytes(content);
      case "getCharacterStream/0" -> characters(content);
      case "getBytes/2" -> {
        InputStream in = bytes(content);
        in.skipNBytes((Long) arguments[0] - 1);
        yield in.readNBytes((Integer) arguments[1]);
      }
      case "getSubString/2" -> {
        Reader in = characters(content);
        long skipped = in.skip((Long) arguments[0] - 1);
        yield read(in, (int) Math.min((Integer) arguments[1], length(content) - skipped));
      }
      case "free/0" -> null;
      case "hashCode/0" -> System.identityHashCode(lob);
      case "equals/1" -> lob == arguments[0];
      case "toString/0" -> "a LOB of length " + length(content);
      default ->
          throw new SQLFeatureNotSupportedException(method.getName() + " on a copy of a LOB");
    };
  }

  private static long length(Object content) {
    if (content instanceof Spool spool) {
      return spool.length();
    }
    return content instanceof String text ? text.length() : ((byte[]) content).length;
  }

  /** Ends no read inside a surrogate pair. MariaDB's client encodes each read on its own. */
  private static final class WholeCharacters extends PushbackReader {
    WholeCharacters(Reader in) {
      super(in);
    }

    @Override
    public int read(char[] into, int at, int most) throws IOException {
      int count = super.read(into, at, most);
      if (count > 1 && Character.isHighSurrogate(into[at + count - 1])) {
        unread(into[at + --count]);
      }
      return count;
    }
  }

  static String read(Reader in, int most) throws IOException {
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[Math.min(most, 2048)];
    while (text.length() < most) {
      int count = in.read(buffer, 0, Math.min(buffer.length, most - text.length()));
      if (count < 0) {
        break;
      }
      text.append(buffer, 0, count);
    }
    return text.toString();
  }
}
