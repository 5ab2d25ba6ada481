package dev.winnow.internal.wrapper;

import dev.winnow.internal.skipped.EntityUpdate;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Creates the generated subclasses, which do not exist yet when this package is compiled. */
final class Forwarders {
  private static final Constructor<?> CONNECTION = constructor("ForwardingConnection");
  private static final Constructor<?> STATEMENT = constructor("ForwardingStatement");
  private static final Constructor<?> PREPARED = constructor("ForwardingPrepared");
  private static final Constructor<?> CALLABLE = constructor("ForwardingCallable");
  private static final Constructor<?> ENTITY_UPDATE = constructor("ForwardingEntityUpdate");
  private static final Constructor<?> INSERT = constructor("ForwardingInsert");
  private static final Constructor<?> CALLABLE_INSERT = constructor("ForwardingCallableInsert");

  // One is made for every query, and a constant handle costs no more than {@code new}.
  private static final MethodHandle RESULT_SET = handle("ForwardingResultSet");
  private static final Constructor<?> META_DATA = constructor("ForwardingMetaData");

  private Forwarders() {}

  static ConnectionWrapper connection(Connection vendor, ConnectionContext context) {
    return (ConnectionWrapper) create(CONNECTION, vendor, context);
  }

  static Statement statement(Statement vendor, ConnectionWrapper connection) {
    return (Statement) create(STATEMENT, vendor, connection);
  }

  static PreparedStatement prepared(
      PreparedStatement vendor,
      ConnectionWrapper connection,
      StatementText text,
      boolean callable) {
    if (!callable
        && EntityUpdate.mayBe(text.sql())
        && connection.context.underLock(connection.context.session()::checksUpdates)) {
      return (PreparedStatement) create(ENTITY_UPDATE, vendor, connection, text);
    }
    Constructor<?> type =
        text.form() != null
            ? (callable ? CALLABLE_INSERT : INSERT)
            : (callable ? CALLABLE : PREPARED);
    return (PreparedStatement) create(type, vendor, connection, text);
  }

  static ResultSetWrapper resultSet(
      ResultSet vendor, ConnectionWrapper connection, @Nullable Statement statement) {
    try {
      return (ResultSetWrapper) RESULT_SET.invokeExact(vendor, connection, statement);
    } catch (Error | RuntimeException unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  static DatabaseMetaData metaData(DatabaseMetaData vendor, ConnectionWrapper connection) {
    return (DatabaseMetaData) create(META_DATA, vendor, connection);
  }

  private static Constructor<?> constructor(String name) {
    try {
      return Class.forName(Forwarders.class.getPackageName() + "." + name)
          .getDeclaredConstructors()[0];
    } catch (ClassNotFoundException missing) {
      throw new IllegalStateException(
          "The generated class " + name + " is missing. Build the driver with Maven.", missing);
    }
  }

  private static Object create(Constructor<?> constructor, @Nullable Object... arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private static MethodHandle handle(String name) {
    try {
      MethodHandle handle = MethodHandles.lookup().unreflectConstructor(constructor(name));
      return handle.asType(handle.type().changeReturnType(ResultSetWrapper.class));
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
