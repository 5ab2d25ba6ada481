package dev.winnow.it.differential;

import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.SQLITE;

import dev.winnow.it.servers.Database;
import java.util.function.Predicate;

/** All that the scripts leave out because Winnow differs there, and why. */
enum KnownDifference {
  // What Winnow promises.

  /** A declared connection takes every insert for a load, so a lone duplicate is a bad row. */
  LONE_DUPLICATE(Route::declared),

  /**
   * The driver makes a batch of inserts one call, which under auto-commit is one transaction, and
   * which ends when a trigger fails for no fault of its row. Most clients would run the other
   * entries.
   */
  FATAL_ERROR_IN_LOADED_BATCH(route -> !route.proxied()),

  /**
   * MySQL's clients offer keys after a batch of texts, though nobody can ask for them. To Winnow it
   * is a call that returns none, and so cannot mislead by them.
   */
  KEYS_OF_TEXT_BATCH(route -> !route.proxied() && route.onMySqlFamily()),

  /**
   * Winnow gives a key for each row sent. SQLite's client gives only a statement's last and none of
   * a batch, and MariaDB's only the first unless it is told otherwise.
   */
  KEY_FOR_EACH_ROW(route -> !route.proxied() && route.on(SQLITE, MARIADB)),

  /**
   * Winnow counts the rows written. SQLite's client adds a trigger's rows in a plain {@code
   * executeUpdate}, and MariaDB's gives no counts for a bulk of statements with several rows.
   */
  COUNT_OF_ROWS_WRITTEN(route -> !route.proxied() && route.on(SQLITE, MARIADB)),

  /** The driver refuses a text that it cannot follow, once the transaction holds loaded rows. */
  CONTROL_AMONG_STATEMENTS(route -> !route.proxied()),

  /**
   * The proxy does not offer MariaDB's bulk command, so the direct client does without it too.
   * Where it is not offered, a batch that the server cannot prepare fails with another class of
   * exception.
   */
  NO_BULK_COMMAND(route -> route.proxied() && route.on(MARIADB)),

  // Accidents of a client, which Winnow does not copy.

  /**
   * SQLite's client gives an earlier write's count for a statement that has none, and its key after
   * a query. It gives up a prepared statement that has failed, and runs a plain one that is closed.
   * After a savepoint under auto-commit it says for good that auto-commit is off, whatever the
   * database does.
   */
  SQLITE_CLIENT(route -> route.on(SQLITE)),

  /** After a failed statement that asked for keys, PostgreSQL's client asks for them again. */
  POSTGRESQL_CLIENT(route -> route.on(Database.POSTGRESQL)),

  /** After a batch, ROW_COUNT() is that of its last entry, unless the client sent all as a bulk. */
  COUNT_AFTER_BULK(route -> !route.proxied() && route.on(MARIADB)),
  /** After a syntax error among several statements, a direct connection to MariaDB can hang. */
  MARIADB_CLIENT(route -> route.on(MARIADB)),

  // Where Winnow falls short.

  /**
   * MySQL keeps the warnings of one statement. Where the driver merges or splits inserts, or
   * commits after them, that is not the application's last. And as it has them ready, asking for
   * them does not overwrite ROW_COUNT().
   */
  WARNINGS_OF_ONE_STATEMENT(route -> !route.proxied() && route.onMySqlFamily()),

  /**
   * With auto-commit off, a look at the catalog may begin the transaction where the client sends
   * nothing. And a load of no rows begins none.
   */
  START_OF_TRANSACTION(route -> true),

  /**
   * The driver puts the last insert's count back for the next statement only, even if that never
   * runs: a commit() for which the client sends nothing, or a text that SQLite cannot prepare.
   */
  COUNT_AFTER_NOTHING_RAN(route -> !route.proxied() && (route.onMySqlFamily() || route.on(SQLITE))),

  /** The driver holds savepoints itself, and answers 3B001 for a {@code Savepoint} that is gone. */
  SAVEPOINT_THAT_IS_GONE(route -> !route.proxied());

  @SuppressWarnings("ImmutableEnumChecker") // None of them holds state.
  private final Predicate<Route> applies;

  KnownDifference(Predicate<Route> applies) {
    this.applies = applies;
  }

  boolean appliesTo(Route route) {
    return applies.test(route);
  }
}
