package dev.winnow.it.support;

import dev.winnow.WinnowConnection;
import dev.winnow.WinnowListener;
import dev.winnow.internal.options.Option;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.proxy.Proxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The vendor's plain connection through a proxy of its own. Every JDBC call goes to the vendor
 * unchanged; the report and the listeners are those of the proxy's load for this client.
 */
public final class ProxiedConnection implements InvocationHandler {
  private final Proxy proxy;
  private final Connection vendor;
  private final AtomicReference<LoadSession> load;

  private ProxiedConnection(Proxy proxy, Connection vendor, AtomicReference<LoadSession> load) {
    this.proxy = proxy;
    this.vendor = vendor;
    this.load = load;
  }

  /**
   * Starts a proxy, which ends when the connection is closed.
   *
   * @param options Winnow's and the vendor's, as {@code a=1&b=2}
   */
  public static WinnowConnection open(TestDatabase db, String target, String options)
      throws SQLException {
    Map<String, String> settings = new HashMap<>();
    StringJoiner vendorOptions = new StringJoiner("&");
    for (String option : options.split("&", -1)) {
      String[] parts = option.split("=", 2);
      if (Arrays.stream(Option.values()).anyMatch(own -> own.spelling().equals(parts[0]))) {
        settings.put(parts[0], parts[1]);
      } else if (!option.isEmpty()) {
        vendorOptions.add(option);
      }
    }
    settings.put("listen", Login.HOST + ":0");
    settings.put("target", target);
    if (settings.containsKey("rejectTable") || settings.containsKey("run")) {
      settings.put("side-url", db.url());
    }
    AtomicReference<LoadSession> load = new AtomicReference<>();
    Proxy proxy = start(settings, load);
    try {
      Connection vendor =
          DriverManager.getConnection(db.urlAt(proxy.port(), vendorOptions.toString()));
      return (WinnowConnection)
          java.lang.reflect.Proxy.newProxyInstance(
              ProxiedConnection.class.getClassLoader(),
              new Class<?>[] {WinnowConnection.class},
              new ProxiedConnection(proxy, vendor, load));
    } catch (SQLException | RuntimeException failure) {
      proxy.close();
      throw failure;
    }
  }

  private static Proxy start(Map<String, String> settings, AtomicReference<LoadSession> load) {
    try {
      // A client may come a second time, to cancel a statement.
      return Proxy.start(settings, begun -> load.compareAndSet(null, begun));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
    return switch (method.getName()) {
      case "report" -> load.get().report();
      case "addListener" -> load.get().listeners().add((WinnowListener) arguments[0]);
      case "removeListener" -> load.get().listeners().remove((WinnowListener) arguments[0]);
      case "close" -> close();
      default -> forward(method, arguments);
    };
  }

  /** Closing the proxy waits for its client's thread, so the report is then final. */
  private Object close() throws SQLException {
    try (proxy) {
      vendor.close();
    }
    return null;
  }

  private Object forward(Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(vendor, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }
}
