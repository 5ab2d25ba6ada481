package dev.winnow.proxy.load;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.proxy.server.Client;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells that Flyway or Liquibase is at work, by the statements with which they take and release
 * their locks. A migration must fail rather than lose a row, as it is never run again. Flyway may
 * run its scripts on a second connection that nothing marks, so its lock holds for the account.
 */
public final class MigrationWatch {
  private static final List<String> OPENINGS =
      List.of("SELECT pg_", "SELECT GET_LOCK(", "SELECT RELEASE_LOCK(", "UPDATE ");
  // PostgreSQL's key is the bytes of the tool's name, plus a hash of 32 bits.
  private static final String FLYWAY_KEY = "\\(774(?:29|3[0-3])\\d{9}\\)";
  private static final Pattern FLYWAY_LOCK =
      Pattern.compile(
          "SELECT (?:pg_try_advisory(_xact)?_lock"
              + FLYWAY_KEY
              + "|GET_LOCK\\((?:\\?|'Flyway-[-\\d]+'),10\\)$)");
  private static final Pattern FLYWAY_UNLOCK =
      Pattern.compile("SELECT (?:pg_advisory_unlock" + FLYWAY_KEY + "|RELEASE_LOCK\\()");
  private static final Pattern LIQUIBASE_LOCK =
      Pattern.compile("(?i)UPDATE \\S*DATABASECHANGELOGLOCK\\S* SET \\W?LOCKED\\W? = (TRUE|1)?");

  private enum Lock {
    NONE,
    LIQUIBASE,
    FLYWAY,
    FLYWAY_FOR_TRANSACTION
  }

  private final Client client;
  private final LoginSource loginSource;
  private @Nullable String login;
  private Lock held = Lock.NONE;
  private boolean shared;

  MigrationWatch(Client client, LoginSource loginSource) {
    this.client = client;
    this.loginSource = loginSource;
  }

  /** Comes before each statement that goes to the server as it is. */
  public void hear(String sql) throws DatabaseError {
    if (!mayConcern(sql)) {
      return;
    }
    Matcher flyway = FLYWAY_LOCK.matcher(sql);
    Matcher liquibase = LIQUIBASE_LOCK.matcher(sql);
    if (flyway.lookingAt()) {
      client.migrationLocks().take(client, login());
      held = flyway.group(1) == null ? Lock.FLYWAY : Lock.FLYWAY_FOR_TRANSACTION;
    } else if (shared
        && (liquibase.lookingAt()
            ? liquibase.group(1) == null
            : FLYWAY_UNLOCK.matcher(sql).lookingAt())) {
      client.migrationLocks().releaseFor(login());
    } else if (shared && liquibase.lookingAt()) {
      client.migrationLocks().take(client, login());
    } else if (liquibase.lookingAt()) {
      release();
      held = liquibase.group(1) == null ? Lock.NONE : Lock.LIQUIBASE;
    } else if (held == Lock.FLYWAY && FLYWAY_UNLOCK.matcher(sql).lookingAt()) {
      release();
    }
  }

  /** The client is in no transaction. */
  void transactionEnded() {
    if (held == Lock.FLYWAY_FOR_TRANSACTION) {
      release();
    }
  }

  /** From now on the tool's transactions may come by any of the account's connections. */
  void share() {
    shared = true;
  }

  void borrowingEnded() {
    if (shared) {
      held = Lock.NONE;
    } else {
      release();
    }
  }

  boolean inMigration() throws DatabaseError {
    return held != Lock.NONE
        || (client.migrationLocks().any() && client.migrationLocks().heldFor(login()));
  }

  void release() {
    held = Lock.NONE;
    client.migrationLocks().release(client);
  }

  private String login() throws DatabaseError {
    login = login == null ? loginSource.key() : login;
    return login;
  }

  private static boolean mayConcern(String sql) {
    for (String opening : OPENINGS) {
      if (sql.startsWith(opening)) {
        return true;
      }
    }
    return false;
  }
}
