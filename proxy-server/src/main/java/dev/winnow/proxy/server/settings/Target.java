package dev.winnow.proxy.server.settings;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The database server behind the proxy. */
public record Target(Family family, Address address) {
  private static final Pattern FORM =
      Pattern.compile("(?s)([A-Za-z]+)://(?!:|[0-9]+(?:/|$))([^/?#]+)/?(.*)");

  /** The servers that share a wire protocol. */
  public enum Family {
    MYSQL(3306, 3307),
    POSTGRESQL(5432, 5433);

    final int serverPort;
    final int proxyPort;

    Family(int serverPort, int proxyPort) {
      this.serverPort = serverPort;
      this.proxyPort = proxyPort;
    }
  }

  static Target parse(String url) {
    if (url.contains("@") || url.toLowerCase(Locale.ROOT).contains("password=")) {
      throw new SettingException(
          "Take the user and password out of --target: each client logs in with its own account.");
    }
    Matcher parts = FORM.matcher(url);
    if (!parts.matches()) {
      throw wrongForm();
    }
    Family family =
        switch (parts.group(1).toLowerCase(Locale.ROOT)) {
          case "mysql", "mariadb" -> Family.MYSQL;
          case "postgresql", "postgres" -> Family.POSTGRESQL;
          default -> throw wrongForm();
        };
    if (!parts.group(3).isEmpty()) {
      throw new SettingException(
          "End --target after the port: each client names its own database, and --target-tls sets TLS.");
    }
    Address address = Address.parse(Setting.TARGET, parts.group(2), family.serverPort);
    if (address.port() == 0) {
      throw new SettingException("The port of --target must be from 1 to 65535.");
    }
    return new Target(family, address);
  }

  private static SettingException wrongForm() {
    return new SettingException(
        "--target needs mysql://HOST:PORT, mariadb://HOST:PORT or postgresql://HOST:PORT.");
  }

  @Override
  public String toString() {
    return family.name().toLowerCase(Locale.ROOT) + "://" + address;
  }
}
