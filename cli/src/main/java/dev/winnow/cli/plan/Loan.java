package dev.winnow.cli.plan;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.internal.wrapper.ConnectionWrapper;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A scenario's connection, lent to one task, which cannot close it. */
final class Loan {
  private static final int TENTHS_BEFORE_ABORT = 30;

  private final Connection vendor;
  private final DatabaseOptions database;
  private final Set<Statement> statements =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  Loan(Connection vendor, DatabaseOptions database) {
    this.vendor = vendor;
    this.database = database;
  }

  /** The connection without Winnow. */
  Connection vendor() {
    return vendor;
  }

  /** The connection with Winnow around it. Any second one that Winnow needs is opened apart. */
  WinnowConnection winnow(Consumer<Map<String, String>> adjust) throws SQLException {
    Connection kept =
        (Connection)
            Proxy.newProxyInstance(
                Loan.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (self, method, arguments) -> {
                  try {
                    Object result =
                        method.getName().equals("close") ? null : method.invoke(vendor, arguments);
                    if (result instanceof Statement statement) {
                      statements.add(statement);
                    }
                    return result;
                  } catch (InvocationTargetException thrown) {
                    throw Objects.requireNonNullElse(thrown.getCause(), thrown);
                  }
                });
    AtomicBoolean first = new AtomicBoolean(true);
    return ConnectionWrapper.around(
        () -> first.getAndSet(false) ? kept : database.plain(), database.options(adjust));
  }

  /** Cancels what the task is running, and aborts the connection if that has long been in vain. */
  void interrupt(int tenths) {
    for (Statement statement : statements.toArray(new Statement[0])) {
      try {
        statement.cancel();
      } catch (SQLException closed) {
        // It is not running.
      }
    }
    try {
      if (tenths == TENTHS_BEFORE_ABORT) {
        vendor.abort(Runnable::run);
      }
    } catch (SQLException cannotAbort) {
      // The task then ends when its statement does.
    }
  }
}
