package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.statement.TextInsert;
import dev.winnow.internal.statement.TextRowCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts the driver's rows into a temporary file. */
final class JdbcRowCodec extends TextRowCodec<Object> {
  @Override
  protected void writeParameter(Object parameter, DataOutput out) throws IOException {
    writeValue(parameter, out);
  }

  @Override
  protected Row readExecution(TextInsert<Object> insert, @Nullable RowSource source, DataInput in)
      throws IOException {
    Object[] parameters = new Object[insert.text().parameterCount()];
    for (int i = 0; i < parameters.length; i++) {
      parameters[i] = Objects.requireNonNull(readValue(in));
    }
    return new JdbcRow((InsertForm) insert, 0, parameters, source);
  }
}
