package dev.winnow.proxy.postgres.message;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** Writes messages of the extended protocol to the server. */
public record FrontendWriter(MessageWriter out) {
  public void parse(String name, byte[] sql, List<Integer> types) throws IOException {
    out.header('P', name.length() + sql.length + 4 + Integer.BYTES * types.size());
    out.name(name).text(sql).types(types);
  }

  public void bind(String portal, String statement, List<Argument> arguments, Formats results)
      throws IOException {
    int length = portal.length() + statement.length() + 8 + Short.BYTES * results.codes().size();
    for (Argument argument : arguments) {
      byte[] value = argument.bytes();
      length += Short.BYTES + Integer.BYTES + (value == null ? 0 : value.length);
    }
    out.header('B', length).name(portal).name(statement).int16(arguments.size());
    for (Argument argument : arguments) {
      out.int16(argument.binary() ? 1 : 0);
    }
    out.int16(arguments.size());
    for (Argument argument : arguments) {
      out.value(argument.bytes());
    }
    out.int16(results.codes().size());
    for (int code : results.codes()) {
      out.int16(code);
    }
  }

  /** The kind is S for a statement, or P for a portal. */
  public void describe(char kind, String name) throws IOException {
    out.header('D', name.length() + 2).int8(kind).name(name);
  }

  public void close(char kind, String name) throws IOException {
    out.header('C', name.length() + 2).int8(kind).name(name);
  }

  public void execute(String portal) throws IOException {
    out.header('E', portal.length() + 1 + Integer.BYTES).name(portal).int32(0);
  }

  /** Sends the whole input of a COPY. */
  public void copy(InputStream data) throws IOException {
    data.transferTo(
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            out.header('d', 1).int8(value);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            out.header('d', length).raw(bytes, offset, length);
          }
        });
    out.message('c');
  }
}
