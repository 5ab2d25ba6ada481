package dev.winnow.it.proxy.copy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** COPY as pgjdbc sends it. Each character of the data stands for one byte. */
final class CopyClient {
  private CopyClient() {}

  static long in(Connection connection, String sql, String data) throws SQLException {
    return in(connection, sql, data, 1 << 16);
  }

  /** Sends the data in messages of so many bytes. */
  static long in(Connection connection, String sql, String data, int piece) throws SQLException {
    try {
      return api(connection).copyIn(sql, new ByteArrayInputStream(bytes(data)), piece);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String out(Connection connection, String sql) throws SQLException, IOException {
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    api(connection).copyOut(sql, data);
    return data.toString(StandardCharsets.ISO_8859_1);
  }

  static CopyManager api(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }

  static byte[] bytes(String data) {
    return data.getBytes(StandardCharsets.ISO_8859_1);
  }

  static String encoded(String text, String charset) {
    return new String(text.getBytes(Charset.forName(charset)), StandardCharsets.ISO_8859_1);
  }

  /** The lines for the numbers from 1. */
  static String lines(int count, IntFunction<String> line) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(line)
        .collect(Collectors.joining("\n", "", "\n"));
  }

  /** Binary data with these records. */
  static String binary(String... records) {
    return "PGCOPY\n\377\r\n\0" + integer(0) + integer(0) + String.join("", records) + "\377\377";
  }

  static String tuple(String... fields) {
    return Arrays.stream(fields)
        .map(field -> field == null ? integer(-1) : integer(field.length()) + field)
        .collect(Collectors.joining("", "\0" + (char) fields.length, ""));
  }

  static String integer(int number) {
    return new String(ByteBuffer.allocate(4).putInt(number).array(), StandardCharsets.ISO_8859_1);
  }
}
