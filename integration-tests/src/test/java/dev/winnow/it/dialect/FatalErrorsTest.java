package dev.winnow.it.dialect;

import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.DatabaseError.Origin;
import dev.winnow.internal.jdbc.JdbcErrors;
import dev.winnow.it.servers.Database;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Errors that are no row's fault, provoked on each database. */
class FatalErrorsTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";

  @ParameterizedTest
  @EnumSource
  void faultsOfTheStatement(Database kind) throws Exception {
    try (Session s = new Session(kind, TABLE)) {
      for (String sql :
          List.of(
              "INSERT INTO nowhere VALUES (1)",
              "INSERT INTO t (nothing_here) VALUES (1)",
              "INSERT INTO t VALUES (1,",
              "INSERT INTO t VALUES (1, 2), (3, 4)")) {
        DatabaseError error = s.errorOf(sql);
        s.assertFatal(error);
        assertThat(s.dialect.endsTransaction(error)).isFalse();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void ambiguousColumnThoughItsStateIsAConstraints(Database kind) throws Exception {
    try (Session s = new Session(kind, TABLE, "CREATE TABLE u (id INT)")) {
      DatabaseError error = s.errorOf("INSERT INTO t VALUES ((SELECT id FROM u a, u b))");
      assertThat(error.state()).isEqualTo("23000");
      s.assertFatal(error);
      assertThat(s.dialect.deniesAccess(error)).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void missingPrivilege(Database kind) throws Exception {
    try (Session owner = new Session(kind, TABLE);
        Session s = owner.userWith("SELECT", "t")) {
      DatabaseError error = s.errorOf("INSERT INTO t VALUES (1)");
      s.assertFatal(error);
      assertThat(s.dialect.deniesAccess(error)).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
  void readOnly(Database kind) throws Exception {
    try (Session s = new Session(kind, TABLE)) {
      if (kind == SQLITE) {
        s.execute("PRAGMA query_only = ON");
      } else if (kind == MARIADB) {
        s.execute("SET SESSION TRANSACTION READ ONLY");
      } else {
        s.connection.setReadOnly(true);
      }
      s.connection.setAutoCommit(false);
      s.assertFatal(s.errorOf("INSERT INTO t VALUES (1)"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "H2, SET LOCK_TIMEOUT 50",
    "MYSQL, SET innodb_lock_wait_timeout = 1",
    "MARIADB, SET innodb_lock_wait_timeout = 0",
    "POSTGRESQL, SET lock_timeout = 50",
    "SQLITE, PRAGMA busy_timeout = 50"
  })
  void lockTimeoutLeavesTheTransactionOpen(Database kind, String impatience) throws Exception {
    try (Session s = new Session(kind, TABLE, impatience);
        Session holder = s.another(s.database.url())) {
      holder.connection.setAutoCommit(false);
      holder.execute("INSERT INTO t VALUES (1)");
      s.connection.setAutoCommit(false);
      Savepoint before = s.connection.setSavepoint();
      DatabaseError error = s.errorOf("INSERT INTO t VALUES (1)");
      s.assertFatal(error);
      assertThat(s.dialect.endsTransaction(error)).isFalse();
      s.connection.rollback(before);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void queryTimeout(Database kind) throws Exception {
    try (Session s = new Session(kind, TABLE);
        Session holder = s.another(s.database.url());
        Statement statement = s.connection.createStatement()) {
      holder.connection.setAutoCommit(false);
      holder.execute("INSERT INTO t VALUES (1)");
      statement.setQueryTimeout(1);
      DatabaseError error =
          Session.errorOf(Origin.EXECUTION, () -> statement.execute("INSERT INTO t VALUES (1)"));
      s.assertFatal(error);
      assertThat(s.dialect.endsTransaction(error)).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL", "MARIADB", "POSTGRESQL"})
  void deadlockEndsTheTransactionWhereTheSavepointIsGone(Database kind) throws Exception {
    try (Session first = new Session(kind, TABLE, "INSERT INTO t VALUES (1), (2)");
        Session second = first.another(first.database.url())) {
      for (Session s : List.of(first, second)) {
        s.connection.setAutoCommit(false);
        s.execute("SAVEPOINT before_lock", "DELETE FROM t WHERE id = " + (s == first ? 1 : 2));
      }
      CompletableFuture<Boolean> other =
          CompletableFuture.supplyAsync(() -> losesDeadlock(first, 2));
      assertThat(List.of(losesDeadlock(second, 1), other.get(1, TimeUnit.MINUTES))).contains(true);
    }
  }

  private static boolean losesDeadlock(Session s, int id) {
    try {
      s.execute("DELETE FROM t WHERE id = " + id);
      return false;
    } catch (SQLException e) {
      DatabaseError error = JdbcErrors.of(e, Origin.EXECUTION);
      s.assertFatal(error);
      assertThat(s.dialect.endsTransaction(error)).isEqualTo(!canRollBackToSavepoint(s));
      return error.state().startsWith("40");
    }
  }

  private static boolean canRollBackToSavepoint(Session s) {
    try {
      s.execute("ROLLBACK TO SAVEPOINT before_lock");
      return true;
    } catch (SQLException gone) {
      return false;
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "H2 | SELECT SESSION_ID() | CALL ABORT_SESSION(%d)",
        "MYSQL | SELECT CONNECTION_ID() | KILL %d",
        "MARIADB | SELECT CONNECTION_ID() | KILL %d",
        "POSTGRESQL | SELECT pg_backend_pid() | SELECT pg_terminate_backend(%d)"
      })
  void killedSession(Database kind, String identify, String kill) throws Exception {
    try (Session s = new Session(kind, TABLE)) {
      s.database.execute(kill.replace("%d", s.catalog.query(identify).get(0).get(0)));
      DatabaseError error =
          Session.errorOf(
              Origin.EXECUTION,
              () -> {
                // The server may take a moment to end the session.
                for (int id = 0; id < 100_000; id++) {
                  s.execute("INSERT INTO t VALUES (" + id + ")");
                }
              });
      s.assertFatal(error);
      assertThat(s.dialect.endsTransaction(error))
          .as("%s/%d", error.state(), error.code())
          .isTrue();
    }
  }

  @Test
  void postgresAbortedTransaction() throws Exception {
    try (Session s = new Session(POSTGRESQL, TABLE)) {
      s.connection.setAutoCommit(false);
      s.blame("INSERT INTO t VALUES (NULL)");
      s.assertFatal(s.errorOf("INSERT INTO t VALUES (1)"));
      s.assertFatal(Session.errorOf(Origin.BINDING, () -> s.execute("SELECT 1")));
    }
  }
}
