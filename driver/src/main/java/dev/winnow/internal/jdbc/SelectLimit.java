package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps MySQL's {@code sql_select_limit} from cutting Winnow's own queries short. */
final class SelectLimit {
  private static final String NONE = "18446744073709551615";
  private static final Pattern LIMITED =
      Pattern.compile("(?s)\\s*(?:SELECT|SHOW(?! WARNINGS)|WITH|\\()(?!.* LIMIT \\d+$).*");
  private static final Pattern ONE_ROW = Pattern.compile("(?s)SELECT (?!.*\\b(?:FROM|UNION)\\b).*");

  /** Runs a query's text. */
  interface Query<T> {
    T run(String sql) throws DatabaseError;
  }

  /** Runs queries. */
  interface Work<T> {
    T run() throws DatabaseError;
  }

  private final boolean exists;
  private final Query<List<List<@Nullable String>>> session;
  private @Nullable Boolean set;

  SelectLimit(boolean exists, Query<List<List<@Nullable String>>> session) {
    this.exists = exists;
    this.session = session;
  }

  /** Takes the variable's value; null if that may have changed. */
  void note(@Nullable String value) {
    set = value == null ? null : !value.equals(NONE);
  }

  <T> T lifted(String sql, Query<T> query) throws DatabaseError {
    if (!exists || Boolean.FALSE.equals(set) || !LIMITED.matcher(sql).matches()) {
      return query.run(sql);
    }
    // It may ask for ROW_COUNT(), which any statement before it would change.
    if (ONE_ROW.matcher(sql).matches()) {
      return query.run(sql + " LIMIT 1");
    }
    return lifted(() -> query.run(sql));
  }

  /** For work whose queries the client makes. */
  <T> T lifted(Work<T> work) throws DatabaseError {
    if (exists && set == null) {
      note(session.run("SELECT @@SESSION.sql_select_limit LIMIT 1").get(0).get(0));
    }
    if (!Boolean.TRUE.equals(set)) {
      return work.run();
    }
    session.run(
        "SET @winnow_limit = @@SESSION.sql_select_limit, SESSION sql_select_limit = " + NONE);
    try {
      return work.run();
    } finally {
      session.run("SET SESSION sql_select_limit = @winnow_limit");
    }
  }
}
