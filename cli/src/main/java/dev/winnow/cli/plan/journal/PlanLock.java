package dev.winnow.cli.plan.journal;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.SessionLock;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Shows that a plan is running. It ends with its connection, and so with a killed process. */
public final class PlanLock implements AutoCloseable {
  private final DirectConnection connection;
  private final @Nullable SessionLock lock;
  private final UUID plan;
  private final boolean taken;

  /**
   * Tries to take it, on a connection of its own. A database without such locks gives it to
   * everyone.
   */
  PlanLock(DirectConnection connection, String table, UUID plan)
      throws SQLException, DatabaseError {

    this.connection = connection;
    this.lock = connection.dialect().ownTableSyntax().lock();
    this.plan = plan;
    try {
      this.taken = lock == null || lock.take(connection.backend(), table, plan);
    } catch (DatabaseError failure) {
      connection.close();
      throw failure;
    }
  }

  /** Whether another process is known to hold it. */
  public boolean busy() {
    return !taken;
  }

  /** Whether nobody else can hold it. */
  public boolean certain() {
    return taken && lock != null;
  }

  @Override
  public void close() {
    try (connection) {
      if (taken && lock != null) {
        lock.release(connection.backend(), plan);
      }
    } catch (SQLException | DatabaseError lostWithItsConnection) {
      // The plan's own result matters more.
    }
  }
}
