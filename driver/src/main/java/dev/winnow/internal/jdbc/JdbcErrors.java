package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.DatabaseError.Detail;
import dev.winnow.internal.backend.DatabaseError.Origin;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns what a vendor's driver throws into an error that a dialect can judge. */
public final class JdbcErrors {
  private JdbcErrors() {}

  /**
   * Converts an exception, which becomes the result's cause.
   *
   * <p>Each {@link SQLException} further down its causes is attached as a suppressed error. That
   * lets a dialect see a fatal error which a trigger has wrapped.
   */
  public static DatabaseError of(Exception e, Origin origin) {
    DatabaseError error = convert(e, origin);
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable cause = underlying(e).getCause();
        cause != null && seen.add(cause);
        cause = cause.getCause()) {
      if (cause instanceof SQLException inner) {
        error.addSuppressed(convert(inner, origin));
      }
    }
    return error;
  }

  /** For a failure in running a statement. */
  public static DatabaseError of(Exception e) {
    return of(e, Origin.EXECUTION);
  }

  private static DatabaseError convert(Exception e, Origin origin) {
    if (underlying(e) instanceof SQLException failure) {
      String message = Objects.requireNonNullElse(failure.getMessage(), "");
      return new DatabaseError(
          origin, failure.getSQLState(), code(failure), message, detail(failure), e);
    }
    return new DatabaseError(origin, null, 0, e.toString(), Detail.NONE, e);
  }

  /**
   * A batch's own message may quote the whole statement, and it has none of the vendor's fields.
   */
  public static Exception underlying(Exception e) {
    if (e instanceof BatchUpdateException batch) {
      if (batch.getCause() instanceof SQLException cause) {
        return cause;
      }
      if (batch.getNextException() != null) {
        return batch.getNextException();
      }
    }
    return e;
  }

  /** SQLite's error code is the same for every constraint. Its extended result code is not. */
  private static int code(SQLException e) {
    Object result = get(e, "getResultCode");
    try {
      // An extended code that the driver does not know is -1.
      Object extended = result == null ? null : result.getClass().getField("code").get(result);
      return extended instanceof Integer code && code > 0 ? code : e.getErrorCode();
    } catch (ReflectiveOperationException notSqlite) {
      return e.getErrorCode();
    }
  }

  /** Where PostgreSQL was when it failed; empty for any other error. */
  static String context(SQLException e) {
    Object fields = get(e, "getServerErrorMessage");
    return fields != null && get(fields, "getWhere") instanceof String where ? where : "";
  }

  private static Detail detail(SQLException e) {
    Object fields = get(e, "getServerErrorMessage");
    if (fields == null) {
      return Detail.NONE;
    }
    return new Detail(
        get(fields, "getTable") instanceof String table ? table : null,
        get(fields, "getConstraint") instanceof String constraint ? constraint : null,
        get(fields, "getColumn") instanceof String column ? column : null,
        get(fields, "getPosition") instanceof Integer position ? position : 0);
  }

  /** Calls a vendor's getter by name, because this jar depends on no vendor. */
  private static @Nullable Object get(Object target, String getter) {
    try {
      return target.getClass().getMethod(getter).invoke(target);
    } catch (ReflectiveOperationException anotherVendor) {
      return null;
    }
  }
}
