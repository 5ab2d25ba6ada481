package dev.winnow.proxy.server.settings;

import dev.winnow.internal.options.Options;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The proxy's own settings. Each is a key of the properties file, and most are flags too. */
public enum Setting {
  TARGET(
      "URL",
      "The database: mysql://HOST:PORT, mariadb://... or postgresql://... Without it, an embedded H2 with the demo's tables."),
  LISTEN(
      "[HOST:]PORT",
      "Where to listen. Default: 127.0.0.1, on 3307 for MySQL or 5433 for PostgreSQL."),
  ALLOW_TRUSTED_LOGINS(
      "true|false",
      "Lets clients from other machines use logins that the database admits for the proxy's address or its TLS."),
  MAX_CONNECTIONS("N", "The most clients at once. Default: 500."),
  MAX_PACKET("SIZE", "The largest packet or message from a client. Default: 64M."),
  ERROR_CEILING("N", "The highest error limit that a client may name. Default: none."),
  REJECT_SHARE(
      "SIZE",
      "The most rejects that a client may store for work that is not committed. Default: 5G."),
  STALL_TIMEOUT(
      "TIME", "The longest pause within a large message, or in reading its answer. Default: 60s."),
  LOGIN_TIMEOUT("TIME", "The time for a whole login. Default: 8s."),
  CONNECT_TIMEOUT("TIME", "The time for connecting to the target. Default: 5s."),
  SHUTDOWN_TIMEOUT("TIME", "The time that running statements get after SIGTERM. Default: 20s."),
  TLS_CERT("PEM", "The proxy's certificate, and then the rest of its chain."),
  TLS_KEY("PEM", "The certificate's private key, unencrypted."),
  REQUIRE_TLS("true|false", "Turns away clients that do not use TLS."),
  TARGET_TLS(
      "MODE",
      "verify, verify-ca, unverified, off, mirror or mirror-unverified. Default: verify, but a mirror mode for a loopback target without --target-ca."),
  TARGET_CA("PEM", "The authorities to trust for the target, in place of Java's own."),
  SIDE_URL(
      "JDBC_URL",
      "The database for rejectTable and run, which the proxy reaches with its own account."),
  SIDE_USER(
      "NAME",
      "That account. Its password comes from WINNOW_SIDE_PASSWORD, or side-password in the file."),
  SIDE_PASSWORD("PASSWORD", "That account's password."),
  METRICS("[HOST:]PORT", "Where to serve /health and /metrics. Default host: 127.0.0.1.");

  private final String label;
  private final String meaning;

  Setting(String label, String meaning) {
    this.label = label;
    this.meaning = meaning;
  }

  /** What stands for the value in the help. */
  public String label() {
    return label;
  }

  public String meaning() {
    return meaning;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String flag() {
    return "--" + key();
  }

  /** The usual spelling of a setting's or an option's name, or else the name as it is. */
  public static String spelling(String name) {
    Setting setting = named(name);
    return setting == null ? Options.spelling(name) : setting.key();
  }

  /** The setting of this name, whatever its letter case and punctuation. */
  public static @Nullable Setting named(String name) {
    for (Setting setting : values()) {
      if (letters(setting.name()).equalsIgnoreCase(letters(name))) {
        return setting;
      }
    }
    return null;
  }

  private static String letters(String name) {
    return name.replaceAll("[-_. ]", "");
  }
}
