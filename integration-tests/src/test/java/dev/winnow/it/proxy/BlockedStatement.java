package dev.winnow.it.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.sql.Connection;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Gives a test a statement that is sure to be running. */
final class BlockedStatement {
  private BlockedStatement() {}

  /** Starts an update on MySQL or PostgreSQL, and returns once it waits for another's lock. */
  static Future<Integer> update(TestDatabase db, Connection client, String sql)
      throws InterruptedException {
    FutureTask<Integer> running =
        new FutureTask<>(() -> client.createStatement().executeUpdate(sql));
    new Thread(running).start();
    String waiting =
        db.kind() == Database.POSTGRESQL
            ? "SELECT 1 FROM pg_locks WHERE NOT granted"
            : "SELECT 1 FROM performance_schema.data_locks WHERE lock_status = 'WAITING'";
    while (db.rows(waiting).isEmpty()) {
      assertThat(running).isNotDone();
      TimeUnit.MILLISECONDS.sleep(10);
    }
    return running;
  }
}
