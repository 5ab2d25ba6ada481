package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.write.Probes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the functions that may write from those that are built in. */
public final class UserFunctions {
  private UserFunctions() {}

  /**
   * One of these names, in upper case, that a user's function has; null if there is none. Where the
   * catalog does not tell, any may. It sets no savepoint, as there may be no transaction.
   */
  public static @Nullable String among(List<String> names, Probes probes) throws DatabaseError {
    return among(names, probes.backend(), probes.dialect());
  }

  /** The same, outside a load. */
  public static @Nullable String among(List<String> names, Backend backend, Dialect dialect)
      throws DatabaseError {
    if (names.isEmpty()) {
      return null;
    }

    Sql query =
        Sql.of("SELECT name FROM (" + dialect.userFunctions() + ") f WHERE name IN ").list(names);
    try {
      List<List<@Nullable Object>> found = backend.select(query);
      return found.isEmpty() ? null : String.valueOf(found.get(0).get(0));
    } catch (DatabaseError failure) {
      if (dialect.has(Trait.ERROR_ABORTS_TRANSACTION)
          || !(dialect.badStatement(failure) || dialect.deniesAccess(failure))) {
        throw failure;
      }
      return names.get(0);
    }
  }
}
