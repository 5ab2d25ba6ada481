package dev.winnow.it.versions;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.UUID;

/** A JDBC driver over H2 that poses as another vendor's, for one connection. */
abstract class FakeClient implements AutoCloseable {
  /** One call on a JDBC object. */
  @SuppressWarnings("ArrayRecordComponent") // As reflection has them, and never compared.
  record Call(Object target, Method method, Object[] arguments) {
    String name() {
      return method.getName();
    }

    Object proceed() throws SQLException {
      try {
        return method.invoke(target, arguments);
      } catch (InvocationTargetException thrown) {
        if (thrown.getCause() instanceof SQLException failure) {
          throw failure;
        }
        throw new IllegalStateException(thrown.getCause());
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  interface Handler {
    Object handle(Call call) throws SQLException;
  }

  private final String url = "jdbc:fake:" + UUID.randomUUID();
  private final String product;
  private final Driver driver;
  final Connection h2;

  FakeClient(String product, String h2Url) throws SQLException {
    this.product = product;
    this.h2 = DriverManager.getConnection(h2Url);
    this.driver =
        around(
            Driver.class,
            DriverManager.getDriver(h2Url),
            call ->
                switch (call.name()) {
                  case "acceptsURL" -> url.equals(call.arguments()[0]);
                  case "connect" ->
                      url.equals(call.arguments()[0])
                          ? around(Connection.class, h2, this::onConnection)
                          : null;
                  default -> call.proceed();
                });
    DriverManager.registerDriver(driver);
  }

  String winnowUrl(String options) {
    return url.replace("jdbc:", "jdbc:winnow:") + "?" + options;
  }

  Object onConnection(Call call) throws SQLException {
    return switch (call.name()) {
      case "getMetaData" ->
          around(
              DatabaseMetaData.class,
              h2.getMetaData(),
              about -> about.name().equals("getDatabaseProductName") ? product : about.proceed());
      case "releaseSavepoint" -> throw new SQLFeatureNotSupportedException("Not supported.");
      case "createStatement" ->
          around(Statement.class, call.proceed(), each -> onStatement(each, null, null));
      case "prepareStatement" -> {
        Object[] given = call.arguments().clone();
        Object keys = given.length == 2 ? given[1] : null;
        Statement prepared = prepare((String) given[0], keys);
        yield around(
            PreparedStatement.class, prepared, each -> onStatement(each, (String) given[0], keys));
      }
      default -> call.proceed();
    };
  }

  /** Takes the request for generated keys as JDBC has it; null if there is none. */
  abstract PreparedStatement prepare(String sql, Object keys) throws SQLException;

  /** Runs a statement, or a batch of it, and words its failure as the vendor does. */
  abstract Object execute(Call call, String sql) throws SQLException;

  abstract ResultSet generatedKeys(Statement statement, Object request) throws SQLException;

  private Object onStatement(Call call, String prepared, Object keys) throws SQLException {
    if (call.name().equals("getGeneratedKeys")) {
      return generatedKeys((Statement) call.target(), keys);
    }
    if (!call.name().startsWith("execute")) {
      return call.proceed();
    }
    return execute(
        call, call.arguments() == null ? String.valueOf(prepared) : (String) call.arguments()[0]);
  }

  /** Has a plain statement run another text. */
  static Object instead(Call call, String sql) throws SQLException {
    return new Call(call.target(), call.method(), new Object[] {sql}).proceed();
  }

  ResultSet select(String values) throws SQLException {
    return h2.createStatement().executeQuery("SELECT " + values);
  }

  private static <T> T around(Class<T> type, Object target, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            FakeClient.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> handler.handle(new Call(target, method, arguments))));
  }

  @Override
  public void close() throws SQLException {
    DriverManager.deregisterDriver(driver);
    h2.close();
  }
}
