package dev.winnow.proxy.postgres;

import dev.winnow.proxy.rows.TextRules;
import java.lang.ref.SoftReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that the client has prepared. */
final class Prepared {
  /** The types that the client gave its parameters, 0 where it left one to the server. */
  final List<Integer> declared;

  /** Whether the proxy answers for it. If not, its messages go to the server. */
  final boolean intercepted;

  /** The rules under which its text was read. */
  final TextRules textRules;

  /** Whether the server has it under the client's name. */
  boolean onServer;

  /** What the server said of it, which holds for as long as the statement lives. */
  Descriptions.@Nullable Description description;

  private final String sql;
  // What is read from a long text is many times its size.
  private SoftReference<Command> command;

  Prepared(
      String sql,
      TextRules textRules,
      Command command,
      List<Integer> declared,
      boolean intercepted) {
    this.sql = command instanceof Command.Read ? "" : sql;
    this.textRules = textRules;
    this.command = new SoftReference<>(command);
    this.declared = declared;
    this.intercepted = intercepted;
    this.onServer = !intercepted;
  }

  String sql() {
    return sql;
  }

  Command command() {
    Command read = command.get();
    if (read == null) {
      read = new Commands().prepared(sql, textRules);
      command = new SoftReference<>(read);
    }
    return read;
  }

  long weight() {
    return sql.length() + (long) Integer.BYTES * declared.size();
  }
}
