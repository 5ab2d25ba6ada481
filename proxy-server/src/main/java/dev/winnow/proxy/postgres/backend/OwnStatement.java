package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.sql.ParameterMarks;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.message.Formats;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement of the proxy's own.
 *
 * @param marked whether the text has {@code ?} for its parameters, and not {@code $1}
 * @param results null if it returns nothing that matters
 * @param data the input of a COPY FROM STDIN
 */
public record OwnStatement(
    String sql,
    boolean marked,
    List<Argument> arguments,
    @Nullable Formats results,
    @Nullable InputStream data) {
  public static OwnStatement copy(String sql, ByteBuffer data) {
    return copy(
        sql,
        new ByteArrayInputStream(
            data.array(), data.arrayOffset() + data.position(), data.remaining()));
  }

  public static OwnStatement copy(String sql, InputStream data) {
    return new OwnStatement(sql, false, List.of(), null, data);
  }

  public static OwnStatement command(String sql) {
    return new OwnStatement(sql, false, List.of(), null, null);
  }

  public static OwnStatement query(String sql, boolean marked, List<Argument> arguments) {
    return new OwnStatement(sql, marked, arguments, Formats.TEXT, null);
  }

  List<Integer> types() {
    List<Integer> types = new ArrayList<>(arguments.size());
    arguments.forEach(argument -> types.add(argument.type()));
    return types;
  }

  /** The text as the server gets it. */
  String numbered(Syntax syntax) {
    return marked ? ParameterMarks.filled(sql, syntax, index -> "$" + (index + 1)) : sql;
  }
}
