package dev.winnow.internal.wrapper;

import dev.winnow.internal.jdbc.KeyRequest;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** What a vendor's client does where JDBC leaves it a choice. Winnow answers in its place. */
enum ClientHabits {
  POSTGRESQL,
  MYSQL,
  /** The same with {@code continueBatchOnError=false}. */
  MYSQL_STOPPING,
  MARIADB,
  SQLITE,
  H2,
  UNKNOWN;

  /** How the application runs an insert. */
  enum Method {
    EXECUTE,
    UPDATE,
    QUERY,
    BATCH
  }

  static ClientHabits of(Connection vendor) throws SQLException {
    return switch (String.valueOf(vendor.getMetaData().getDriverName()).split(" ", 2)[0]) {
      case "PostgreSQL" -> POSTGRESQL;
      case "MySQL" -> continuesBatches(vendor) ? MYSQL : MYSQL_STOPPING;
      case "MariaDB" -> MARIADB;
      case "SQLite" -> SQLITE;
      case "H2" -> H2;
      default -> UNKNOWN;
    };
  }

  /** Whether it fails every insert that is run by this method. */
  boolean refuses(Method method, boolean givesRows, boolean prepared) {
    return switch (method) {
      case EXECUTE -> false;
      case QUERY -> !givesRows;
      case UPDATE ->
          givesRows && (this == POSTGRESQL || this == MARIADB || (this == SQLITE && prepared));
      case BATCH -> givesRows && this == SQLITE;
    };
  }

  /** Whether it fails every statement that asks for keys in this way. */
  boolean refuses(KeyRequest keys, boolean prepared) {
    boolean byIndex = keys.kind() == KeyRequest.Kind.INDEXES;
    return this == POSTGRESQL
        ? byIndex
        : this == SQLITE && !prepared && (byIndex || keys.kind() == KeyRequest.Kind.NAMES);
  }

  /** Fails where the client does if it is asked for keys that the call did not request. */
  void beforeUnaskedKeys() throws SQLException {
    if (this == MYSQL || this == MYSQL_STOPPING || this == MARIADB) {
      throw new SQLException(
          "Generated keys were not requested. Pass Statement.RETURN_GENERATED_KEYS, and for a batch use a prepared statement.",
          this == MARIADB ? null : "S1009");
    }
  }

  /** Whether a closed statement that has never run can be asked. SQLite's throws unchecked. */
  boolean answersWhenClosed() {
    return this != SQLITE;
  }

  /** Whether it refuses a savepoint under auto-commit, even after a BEGIN. */
  boolean refusesSavepointUnderAutoCommit() {
    return this == POSTGRESQL;
  }

  /** Whether it fails {@code execute(String)} and its like on a prepared statement. */
  boolean refusesTextWhenPrepared() {
    return this != MYSQL && this != MYSQL_STOPPING && this != UNKNOWN;
  }

  /** Whether closing a statement closes the generated keys that it has given. */
  boolean closesKeys(boolean any) {
    return this != MARIADB && (any || this != POSTGRESQL);
  }

  /** The count of a batch's entry that gave rows, and so no count. */
  long countBesideRows(long written) {
    return this == POSTGRESQL ? 0 : this == MARIADB ? Statement.SUCCESS_NO_INFO : written;
  }

  /** Whether a batch under auto-commit is one transaction, and keeps all its entries' notices. */
  boolean pipelinesBatch() {
    return this == POSTGRESQL;
  }

  /** Whether the entries of a batch that come before a failed one are known to stay. */
  boolean runsEntriesApart() {
    return this != POSTGRESQL && this != UNKNOWN;
  }

  /** Whether a batch goes on after an entry has failed. */
  boolean continuesBatch() {
    return this == MYSQL || this == MARIADB || this == H2;
  }

  /** Whether it throws a {@link BatchUpdateException}, and not the failure of the entry itself. */
  boolean wrapsFailureOfBatch(boolean prepared) {
    return this != UNKNOWN && (this != SQLITE || !prepared);
  }

  /** Whether a batch with several failures throws the last, and not the first. */
  boolean throwsLastOfBatch() {
    return this == MYSQL;
  }

  /**
   * What it throws when the database fails an entry of a batch.
   *
   * @param failure the entry's own, or that of a batch of some of the entries
   * @param counts of all entries
   */
  SQLException batchFailure(SQLException failure, long[] counts) {
    long[] given =
        switch (this) {
          case POSTGRESQL -> Arrays.stream(counts).map(count -> Statement.EXECUTE_FAILED).toArray();
          case SQLITE -> Arrays.stream(counts).map(count -> Math.max(0, count)).toArray();
          case MYSQL_STOPPING ->
              Arrays.stream(counts).takeWhile(count -> count != Statement.EXECUTE_FAILED).toArray();
          default -> counts;
        };

    boolean ofBatch = failure instanceof BatchUpdateException;
    BatchUpdateException whole =
        new BatchUpdateException(
            failure.getMessage(),
            failure.getSQLState(),
            this == SQLITE ? 0 : failure.getErrorCode(),
            given,
            ofBatch ? failure.getCause() : failure);
    whole.setNextException(ofBatch ? failure.getNextException() : failure);
    return whole;
  }

  /** Whether it has heard that an error has aborted the transaction. That costs no query. */
  boolean knowsAborted(Connection vendor) {
    return this == POSTGRESQL
        && "FAILED".equals(String.valueOf(ask(vendor, "getTransactionState")));
  }

  private static boolean continuesBatches(Connection vendor) {
    return !(ask(vendor, "getProperties") instanceof Properties given
        && given.getProperty("continueBatchOnError", "").matches("(?i)false|no"));
  }

  /** Calls a getter by name, since this jar depends on no vendor; null if a pool hides it. */
  private static @Nullable Object ask(Connection vendor, String getter) {
    try {
      Connection client = vendor.unwrap(Connection.class);
      return client.getClass().getMethod(getter).invoke(client);
    } catch (ReflectiveOperationException | SQLException hidden) {
      return null;
    }
  }
}
