package dev.winnow.cli.command;

import dev.winnow.internal.options.Options;
import dev.winnow.internal.options.WinnowUrl;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.Console;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a database, and the connections to it. A mixin for any command. */
public final class DatabaseOptions {
  private static final String JDBC = "jdbc:";

  private static final String PASSWORD_VARIABLE = "WINNOW_PASSWORD";

  @Option(
      names = "--url",
      paramLabel = "JDBC_URL",
      description = "The database, as the vendor's URL or Winnow's.")
  private @Nullable String url;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description =
          "The database user. The password comes from " + PASSWORD_VARIABLE + ", or from a prompt.")
  private @Nullable String user;

  @Option(
      names = "-o",
      paramLabel = "OPTION=VALUE",
      description = "One of Winnow's options. The URL's own outrank it.")
  private List<String> settings = new ArrayList<>();

  // Known only so that it can be refused with the remedy.
  @Option(names = "--password", hidden = true, arity = "0..1")
  private @Nullable String passwordArgument;

  private String passwordVariable = PASSWORD_VARIABLE;
  private @Nullable Properties login;

  /** A database that is not named on the command line. */
  public static DatabaseOptions of(String url, @Nullable String user, Map<String, String> options) {
    DatabaseOptions database = new DatabaseOptions();
    database.url = url;
    database.user = user;
    options.forEach((name, value) -> database.settings.add(name + "=" + value));
    return database;
  }

  /** A second database, which must not be sent the first one's password. */
  public static DatabaseOptions ofSource(String url, @Nullable String user) {
    DatabaseOptions database = of(url, user, Map.of());
    database.passwordVariable = "WINNOW_FROM_PASSWORD";
    return database;
  }

  /** The same database and login, with these of the driver's options in place of its own. */
  public DatabaseOptions with(Map<String, String> options) {
    DatabaseOptions other = of(Objects.requireNonNull(url), user, options);
    other.login = login;
    return other;
  }

  /** Checks the driver's options. */
  public static Options parse(Map<String, String> options) {
    try {
      return Options.of(options);
    } catch (SQLException mistake) {
      throw wrongUse(mistake);
    }
  }

  /** The URL without its user, password and options. */
  public String shownUrl() {
    return String.valueOf(url)
        .replaceFirst("(?s)[?;(].*", "")
        .replaceFirst("(?s)(?<=//|:thin:).*@", "");
  }

  public boolean hasUrl() {
    return url != null;
  }

  /**
   * Takes the embedded database of an earlier load, if there is one and the user names no other.
   */
  public DatabaseOptions orEmbedded() {
    url = url == null && DefaultDatabase.exists() ? DefaultDatabase.URL : url;
    return this;
  }

  /** Names the database in place of the user. */
  public void useUrl(String chosen) {
    url = chosen;
  }

  /** The driver's options, from the URL and from {@code -o}. They need no URL. */
  public Options options() {
    if (passwordArgument != null) {
      throw Failure.wrongUse(
          "Other users can see arguments. Put the password in %s, or type it at the prompt."
              .formatted(PASSWORD_VARIABLE));
    }
    try {
      return url == null
          ? Options.of(settings())
          : WinnowUrl.parse(checkedUrl(), settingsAsProperties()).options();
    } catch (SQLException mistake) {
      throw wrongUse(mistake);
    }
  }

  /** Connects through the vendor's driver alone, under auto-commit. */
  public DirectConnection connect() throws SQLException {
    options();
    WinnowUrl parsed = WinnowUrl.parse(checkedUrl(), login());
    DirectConnection connection = DirectConnection.open(parsed);
    if (connection == null) {
      throw Failure.fatal(
          "No JDBC driver accepts this jdbc:%s: URL. Check the URL's form, such as its port. A driver that winnow does not come with goes in the archive's drivers/ folder."
              .formatted(parsed.vendorName()));
    }
    return connection;
  }

  /** A copy of the driver's options that the user gave, by their usual spelling. */
  public Map<String, String> givenOptions() {
    options();
    try {
      return WinnowUrl.parse(checkedUrl(), settingsAsProperties()).givenOptions();
    } catch (SQLException mistake) {
      throw wrongUse(mistake);
    }
  }

  private static Failure wrongUse(SQLException mistake) {
    return Failure.wrongUse(String.valueOf(mistake.getMessage()));
  }

  private Map<String, String> settings() {
    Map<String, String> named = new LinkedHashMap<>();
    for (String setting : settings) {
      int equals = setting.indexOf('=');
      if (equals < 1) {
        throw Failure.wrongUse("Write -o OPTION=VALUE, as in -o stopOnErrors=5.");
      }
      named.put(Options.spelling(setting.substring(0, equals)), setting.substring(equals + 1));
    }
    return named;
  }

  private Properties settingsAsProperties() throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings());
    if (!WinnowUrl.parse(checkedUrl(), properties).vendorProperties().isEmpty()) {
      throw Failure.wrongUse(
          "-o takes only Winnow's options, which docs/reference/options.md lists. Put the vendor's in the URL, and a password in %s."
              .formatted(PASSWORD_VARIABLE));
    }
    return properties;
  }

  private String checkedUrl() {
    if (url == null) {
      throw Failure.wrongUse(
          "Name the database with --url, as in --url jdbc:postgresql://localhost/claims.");
    }
    if (!url.regionMatches(true, 0, JDBC, 0, JDBC.length())) {
      throw Failure.wrongUse(
          "The URL must start with jdbc:, as in jdbc:postgresql://localhost/claims.");
    }
    return url;
  }

  private Properties login() throws SQLException {
    if (login == null) {
      login = new Properties();
      String password = System.getenv(passwordVariable);
      if (user != null) {
        login.setProperty("user", user);
        if (password == null
            && WinnowUrl.parse(checkedUrl(), settingsAsProperties()).secrets().isEmpty()) {
          password = ask(user);
        }
      }
      if (password != null) {
        login.setProperty("password", password);
      }
    }
    return login;
  }

  /** Null where there is no terminal to ask on. */
  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17.
  private static @Nullable String ask(String user) {
    Console console = System.console();
    char[] typed = console == null ? null : console.readPassword("Password for %s: ", user);
    return typed == null ? null : new String(typed);
  }
}
