package dev.winnow.proxy.server;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.JdbcCatalog;
import dev.winnow.internal.jdbc.JdbcSessions;
import dev.winnow.internal.options.WinnowUrl;
import dev.winnow.internal.vendor.Dialects;
import dev.winnow.internal.wrapper.VendorDrivers;
import dev.winnow.proxy.server.settings.SettingException;
import dev.winnow.proxy.server.settings.Settings;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Sessions of the proxy's own account, if it has one, for the reject table and runs. */
final class SidePool implements AutoCloseable {
  // A session is borrowed for one short piece of work, so few serve many clients.
  private static final int SIZE = 8;
  private static final Duration WAIT = Duration.ofSeconds(10);

  private final @Nullable HikariDataSource pool;

  private SidePool(@Nullable HikariDataSource pool) {
    this.pool = pool;
  }

  /** Logs in once, so that a wrong account is found before any client has rejects to lose. */
  static SidePool open(Settings.@Nullable SideAccount account) throws IOException {
    if (account == null) {
      return new SidePool(null);
    }
    HikariConfig config = new HikariConfig();
    config.setPoolName("winnow-side");
    config.setDataSource(sourceOf(account));
    config.setMaximumPoolSize(SIZE);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(WAIT.toMillis());
    try {
      return new SidePool(new HikariDataSource(config));
    } catch (HikariPool.PoolInitializationException failure) {
      Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
      throw new IOException(
          "The proxy cannot log in with its own account (%s). Check --side-url, --side-user and the password in WINNOW_SIDE_PASSWORD or side-password."
              .formatted(String.valueOf(cause.getMessage()).lines().findFirst().orElse("")),
          failure);
    }
  }

  /** Connects for the pool. Unlike the pool's own source, it keeps passwords out of failures. */
  private static DataSource sourceOf(Settings.SideAccount account) {
    Properties login = new Properties();
    if (account.user() != null) {
      login.setProperty("user", account.user());
    }
    if (account.password() != null) {
      login.setProperty("password", account.password());
    }
    try {
      WinnowUrl url = WinnowUrl.parse(account.url().replaceFirst("jdbc:", "jdbc:winnow:"), login);
      // It never starts a pool of its own, and so leaves the login's time limit to the URL.
      return new HikariDataSource() {
        @Override
        public Connection getConnection() throws SQLException {
          return VendorDrivers.connect(url);
        }
      };
    } catch (SQLException mistake) {
      throw new SettingException("--side-url is wrong. " + mistake.getMessage());
    }
  }

  /** Of the database that the account is in. */
  Dialect dialect() throws SQLException, DatabaseError {
    try (Connection session = Objects.requireNonNull(pool).getConnection()) {
      return Dialects.of(new JdbcCatalog(session).product());
    }
  }

  SideSessions sessions(Dialect dialect) {
    return pool == null ? new Absent() : new JdbcSessions(null, pool::getConnection, dialect, true);
  }

  @Override
  public void close() {
    if (pool != null) {
      pool.close();
    }
  }

  private static final class Absent implements SideSessions {
    @Override
    public Lease open() throws DatabaseError {
      throw DatabaseError.misconfigured(
          "The proxy has no database account of its own, which this needs. Start it with --side-url.");
    }

    @Override
    public boolean pooled() {
      return true;
    }
  }
}
