package dev.winnow;

import dev.winnow.internal.metrics.JmxRegistration;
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
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:winnow:} followed by a vendor's URL without its {@code jdbc:}. It
 * registers itself, and finds the vendor's driver on the class path.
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

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    WinnowUrl parsed = WinnowUrl.parse(url, info);
    DialectCheck.beforeConnecting(url);
    return StockWriter.connect(
        () -> VendorDrivers.connect(parsed),
        parsed.options(),
        source -> ConnectionWrapper.around(source, parsed.options()));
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
    return 1;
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
