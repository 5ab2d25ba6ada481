package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.options.WinnowUrl;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the vendor's driver, and opens its connection. */
public final class VendorDrivers {
  private static final String HIDDEN = "***";
  private static final Map<String, String> ARTIFACTS =
      Map.of(
          "mysql", "com.mysql:mysql-connector-j",
          "mariadb", "org.mariadb.jdbc:mariadb-java-client",
          "postgresql", "org.postgresql:postgresql",
          "h2", "com.h2database:h2",
          "sqlite", "org.xerial:sqlite-jdbc");

  private VendorDrivers() {}

  public static Connection connect(WinnowUrl url) throws SQLException {
    Connection connection = connectIfAccepted(url);
    if (connection == null) {
      throw new SQLException(
          "No JDBC driver accepts this jdbc:%s: URL. Put %s on the class path beside Winnow; if it is there, check the URL's form."
              .formatted(
                  url.vendorName(),
                  ARTIFACTS.getOrDefault(url.vendorName(), "the vendor's driver")),
          SqlStates.CONFIGURATION);
    }
    return connection;
  }

  /** Null if no driver accepts the URL. */
  static @Nullable Connection connectIfAccepted(WinnowUrl url) throws SQLException {
    try {
      Driver driver = find(url.vendorUrl());
      return driver == null ? null : driver.connect(url.vendorUrl(), url.vendorProperties());
    } catch (SQLException failure) {
      throw withoutSecrets(failure, url.secrets());
    } catch (RuntimeException failure) {
      // The decoder quotes the characters after the percent sign, which may be a password's.
      if (String.valueOf(failure.getMessage()).startsWith("URLDecoder")) {
        throw new SQLException(
            "The URL has a % that starts no escape. Write it as %25.", SqlStates.CONFIGURATION);
      }
      throw withoutSecrets(new SQLException(failure.toString(), "08001", failure), url.secrets());
    }
  }

  /** The vendor's own options; none if its driver is missing, or cannot say. */
  public static DriverPropertyInfo[] propertyInfo(String winnowUrl, @Nullable Properties info) {
    try {
      WinnowUrl url = WinnowUrl.parse(winnowUrl, info);
      Driver driver = find(url.vendorUrl());
      DriverPropertyInfo[] own =
          driver == null ? null : driver.getPropertyInfo(url.vendorUrl(), url.vendorProperties());
      return own == null ? new DriverPropertyInfo[0] : own;
    } catch (SQLException unfinishedUrl) {
      return new DriverPropertyInfo[0];
    }
  }

  /** DriverManager shows only the drivers that Winnow's own class loader can see. */
  private static @Nullable Driver find(String url) {
    try {
      return DriverManager.getDriver(url);
    } catch (SQLException notRegistered) {
      Driver driver = find(url, Thread.currentThread().getContextClassLoader());
      return driver != null ? driver : find(url, VendorDrivers.class.getClassLoader());
    }
  }

  private static @Nullable Driver find(String url, @Nullable ClassLoader loader) {
    for (ServiceLoader.Provider<Driver> provider :
        ServiceLoader.load(Driver.class, loader).stream().toList()) {
      try {
        Driver driver = provider.get();
        if (driver.acceptsURL(url)) {
          return driver;
        }
      } catch (SQLException | ServiceConfigurationError notThisOne) {
        // Another vendor's trouble must not keep this one from being found.
      }
    }
    return null;
  }

  /** Vendors quote a URL that they cannot parse, password and all. */
  private static SQLException withoutSecrets(SQLException failure, List<String> secrets) {
    StringWriter trace = new StringWriter();
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable each : failure) {
      if (!seen.add(each)) {
        break;
      }
      trace.append(each.getMessage()).append('\n');
    }
    if (secrets.stream().noneMatch(trace.toString()::contains)) {
      return failure;
    }
    String message = String.valueOf(failure.getMessage());
    for (String secret : secrets) {
      message = message.replace(secret, HIDDEN);
    }
    SQLException clean = new SQLException(message, failure.getSQLState(), failure.getErrorCode());
    clean.setStackTrace(failure.getStackTrace());
    return clean;
  }
}
