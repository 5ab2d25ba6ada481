package dev.winnow.proxy.postgres.execution;

import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.StatementParser;
import dev.winnow.proxy.rows.TextRules;
import java.lang.ref.SoftReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that the client has prepared. */
public final class NamedStatement {
  /** The types that the client gave its parameters, 0 where it left one to the server. */
  public final List<Integer> declared;

  /** Whether the proxy answers for it. If not, its messages go to the server. */
  public final boolean intercepted;

  /** The rules under which its text was read. */
  public final TextRules textRules;

  /** Whether the server has it under the client's name. */
  public boolean onServer;

  /** What the server said of it, which holds for as long as the statement lives. */
  public Descriptions.@Nullable Description description;

  private final String sql;
  // What is read from a long text is many times its size.
  private SoftReference<ClientStatement> command;

  public NamedStatement(
      String sql,
      TextRules textRules,
      ClientStatement command,
      List<Integer> declared,
      boolean intercepted) {
    this.sql = command instanceof ClientStatement.Read ? "" : sql;
    this.textRules = textRules;
    this.command = new SoftReference<>(command);
    this.declared = declared;
    this.intercepted = intercepted;
    this.onServer = !intercepted;
  }

  public String sql() {
    return sql;
  }

  public ClientStatement command() {
    ClientStatement read = command.get();
    if (read == null) {
      read = new StatementParser().prepared(sql, textRules);
      command = new SoftReference<>(read);
    }
    return read;
  }

  public long weight() {
    return sql.length() + (long) Integer.BYTES * declared.size();
  }
}
