package dev.winnow.proxy.server;

import dev.winnow.internal.options.WinnowUrl;
import dev.winnow.internal.wrapper.VendorDrivers;
import dev.winnow.proxy.server.settings.SettingException;
import dev.winnow.proxy.server.settings.Settings;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connects for the side pool. Unlike the pool's own source, it keeps passwords out of failures. */
final class SideDataSource implements DataSource {
  private final WinnowUrl url;

  SideDataSource(Settings.SideAccount account) {
    Properties login = new Properties();
    if (account.user() != null) {
      login.setProperty("user", account.user());
    }
    if (account.password() != null) {
      login.setProperty("password", account.password());
    }
    try {
      url = WinnowUrl.parse(account.url().replaceFirst("jdbc:", "jdbc:winnow:"), login);
    } catch (SQLException mistake) {
      throw new SettingException("--side-url is wrong. " + mistake.getMessage());
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    return VendorDrivers.connect(url);
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter unused) {}

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public void setLoginTimeout(int leftToTheUrl) {}

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}
