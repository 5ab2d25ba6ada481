package dev.winnow.it.support;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.logging.Logger;

/** A driver around a real one, which lets a test fail any call that reaches the database. */
public final class SpyDriver implements Driver, AutoCloseable {
  private static final Set<String> WORK =
      Set.of(
          "execute",
          "executeQuery",
          "executeUpdate",
          "executeBatch",
          "commit",
          "rollback",
          "setSavepoint",
          "releaseSavepoint");

  /** Hears of each call before it is made. */
  public interface Hook {
    /**
     * May throw in the call's place.
     *
     * @param what the statement's text, or else the method's name
     * @param real the vendor's own connection
     */
    void before(String what, Connection real) throws SQLException;
  }

  private final String url = "jdbc:spy:" + UUID.randomUUID();
  private final String realUrl;
  private volatile Hook hook = (what, real) -> {};

  private SpyDriver(String realUrl) {
    this.realUrl = realUrl;
  }

  public static SpyDriver around(String realUrl) throws SQLException {
    SpyDriver spy = new SpyDriver(realUrl);
    DriverManager.registerDriver(spy);
    return spy;
  }

  public String winnowUrl(String options) {
    return "jdbc:winnow:"
        + url.substring("jdbc:".length())
        + (options.isEmpty() ? "" : "?" + options);
  }

  public void hook(Hook next) {
    hook = next;
  }

  @Override
  public Connection connect(String given, Properties info) throws SQLException {
    if (!acceptsURL(given)) {
      return null;
    }
    Connection real = DriverManager.getConnection(realUrl);
    return (Connection) watched(Connection.class, real, real, null);
  }

  private Object watched(Class<?> type, Object target, Connection real, String prepared) {
    return Proxy.newProxyInstance(
        SpyDriver.class.getClassLoader(),
        new Class<?>[] {type},
        (self, method, arguments) -> {
          String text =
              arguments != null && arguments[0] instanceof String given ? given : prepared;
          if (WORK.contains(method.getName())) {
            hook.before(text == null ? method.getName() : text, real);
          }
          try {
            Object result = method.invoke(target, arguments);
            return result instanceof Statement
                ? watched(method.getReturnType(), result, real, text)
                : result;
          } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
          }
        });
  }

  @Override
  public boolean acceptsURL(String given) {
    return url.equals(given);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String given, Properties info) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getGlobal();
  }

  @Override
  public void close() throws SQLException {
    DriverManager.deregisterDriver(this);
  }
}
