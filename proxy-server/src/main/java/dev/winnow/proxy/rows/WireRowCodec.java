package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.statement.TextInsert;
import dev.winnow.internal.statement.TextRowCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Puts a client's rows into a temporary file. */
public class WireRowCodec extends TextRowCodec<Parameter> {
  @Override
  protected void writeParameter(Parameter parameter, DataOutput out) throws IOException {
    out.writeInt(parameter.type());
    out.writeBoolean(parameter.binary());
    writeValue(parameter.bytes(), out);
    writeValue(parameter.value(), out);
  }

  @Override
  protected Row readExecution(
      TextInsert<Parameter> insert, @Nullable RowSource source, DataInput in) throws IOException {
    Parameter[] parameters = new Parameter[insert.text().parameterCount()];
    for (int i = 0; i < parameters.length; i++) {
      parameters[i] =
          new Parameter(in.readInt(), in.readBoolean(), (byte[]) readValue(in), readValue(in));
    }
    return new WireRow((WireInsert) insert, 0, parameters, source);
  }
}
