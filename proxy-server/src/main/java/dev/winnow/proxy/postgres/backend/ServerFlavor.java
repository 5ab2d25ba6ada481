package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.vendor.Dialects;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that differs between the servers that speak this protocol: PostgreSQL, and the demo's
 * database. What differs in their SQL and their errors is the {@link Dialect}'s.
 */
public interface ServerFlavor {
  /** PostgreSQL itself, as each method's default describes it. */
  ServerFlavor POSTGRES = new ServerFlavor() {};

  /** What PostgreSQL does, and another server may not. */
  enum Feature {
    /**
     * An error makes it skip to the next Sync. Without that it is sent one statement at a time, and
     * none is kept prepared, as that would run with its older values after a failed Bind.
     */
    PIPELINING,
    COMMIT_AND_CHAIN,
    /** It runs no part of a Query that has a syntax error anywhere. */
    PARSES_FIRST,
    /** Its tags for transaction control are those that clients expect. */
    CONTROL_TAGS
  }

  default Dialect dialect() {
    return Dialects.postgres();
  }

  /** Fails if Winnow cannot serve this {@code server_version}. */
  default void checkVersion(String version) throws DatabaseError {
    Dialects.postgres(version);
  }

  /** How it reads text, with {@code standard_conforming_strings} on or off. */
  default Syntax syntax(boolean standardStrings) {
    return Dialects.postgresSyntax(standardStrings);
  }

  default boolean has(Feature feature) {
    return true;
  }

  /** Whether this sets something harmless that the server lacks, as pgjdbc does on connecting. */
  default boolean lacksSetting(String sql) {
    return false;
  }

  /** Turns an INSERT into a query for these quoted columns; null where RETURNING gives them. */
  default @Nullable UnaryOperator<String> keyQuery(List<String> columns) {
    return null;
  }

  /** The server's own code in an error's message; 0 if there is none. */
  default int vendorCode(String message) {
    return 0;
  }

  /** Fails unless it has COPY. */
  default void checkCopy() throws DatabaseError {}
}
