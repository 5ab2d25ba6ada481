package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.Syntax;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that differs between the servers that speak this protocol: PostgreSQL, and the demo's
 * database. What differs in their SQL and their errors is the {@link Dialect}'s.
 */
public interface ServerFlavor {
  /** What PostgreSQL does, and another server may not. */
  enum Feature {
    /**
     * An error makes it skip to the next Sync. Without that it is sent one statement at a time, and
     * none is kept prepared, as that would run with its older values after a failed Bind.
     */
    PIPELINING,
    COMMIT_AND_CHAIN,
    /** Its tags for transaction control are those that clients expect. */
    CONTROL_TAGS
  }

  Dialect dialect();

  /** How it reads text, with {@code standard_conforming_strings} on or off. */
  Syntax syntax(boolean standardStrings);

  boolean has(Feature feature);

  /** Whether this sets something harmless that the server lacks, as pgjdbc does on connecting. */
  boolean lacksSetting(String sql);

  /** Turns an INSERT into a query for these quoted columns; null where RETURNING gives them. */
  @Nullable UnaryOperator<String> keyQuery(List<String> columns);

  /** The server's own code in an error's message; 0 if there is none. */
  int vendorCode(String message);

  /** Fails unless it has COPY. */
  void checkCopy() throws DatabaseError;
}
