package dev.winnow;

import dev.winnow.internal.metrics.JmxRegistration;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.options.WinnowUrl;
import dev.winnow.internal.spark.DialectCheck;
import dev.winnow.internal.spark.StockWriter;
import dev.winnow.internal.wrapper.ConnectionWrapper;
import dev.winnow.internal.wrapper.VendorDrivers;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:winnow:} followed by a vendor's URL without its {@code jdbc:}. It
 * registers itself, and finds the vendor's driver on the class path.
 *
 * <p>It also takes the vendor's own URL, if that or its properties have an option whose name starts
 * with {@code winnow.}. The vendor's driver takes such a URL too, so name this class as the driver,
 * or start Java with Winnow's jar as {@code -javaagent}.
 */
public final class WinnowDriver implements Driver {
  static {
    try {
      DriverManager.registerDriver(new WinnowDriver(), JmxRegistration::end);
    } catch (SQLException failure) {
      throw new ExceptionInInitializerError(failure);
    }
  }

  /** For the service loader and for connection pools. */
  public WinnowDriver() {}

  /**
   * Opens a connection; null if the URL is not Winnow's.
   *
   * @throws IllegalStateException in place of an {@code SQLException}, if {@link DriverManager}
   *     would answer that by opening the vendor's own URL without Winnow
   */
  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!WinnowUrl.accepts(url, info)) {
      return null;
    }
    // The vendor's own refusal stays an SQLException, which programs catch in order to try again.
    AtomicBoolean mayFallBack = new AtomicBoolean();
    try {
      WinnowUrl parsed = WinnowUrl.parse(url, info);
      Options options = parsed.options();
      DialectCheck.beforeConnecting(url);
      return StockWriter.connect(
          () -> {
            mayFallBack.set(!options.stricterThanDatabase());
            Connection vendor = VendorDrivers.connect(parsed);
            mayFallBack.set(false);
            return vendor;
          },
          options,
          source -> ConnectionWrapper.around(source, options));
    } catch (SQLException failure) {
      Class<?> caller =
          StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
      if (caller == DriverManager.class && !WinnowUrl.hasPrefix(url)) {
        if (!mayFallBack.get()) {
          throw new IllegalStateException(failure.getMessage(), failure);
        }
        System.getLogger("dev.winnow")
            .log(
                System.Logger.Level.WARNING,
                "The database refused a connection, and DriverManager now tries the vendor's driver. If that gets one, a bad row fails on it as it does without Winnow. Naming dev.winnow.WinnowDriver as the driver rules that out.");
      }
      throw failure;
    }
  }

  @Override
  public boolean acceptsURL(@Nullable String url) {
    return WinnowUrl.accepts(url);
  }

  /** Winnow's options, then the vendor's. */
  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info)
      throws SQLException {
    return Stream.concat(
            Arrays.stream(WinnowUrl.propertyInfo(url, info)),
            Arrays.stream(VendorDrivers.propertyInfo(url, info)))
        .toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return 0;
  }

  @Override
  public int getMinorVersion() {
    return 2;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("dev.winnow");
  }
}
