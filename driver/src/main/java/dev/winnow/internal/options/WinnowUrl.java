package dev.winnow.internal.options;

import dev.winnow.internal.options.VendorUrl.Setting;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URL and its properties, divided between Winnow and the vendor. The URL is Winnow's if it starts
 * with {@code jdbc:winnow:}, or if an option's name starts with {@code winnow.}.
 */
public final class WinnowUrl {
  private static final String JDBC = "jdbc:";
  private static final String PREFIX = "jdbc:winnow:";
  private static final Pattern VENDOR = Pattern.compile("([A-Za-z][A-Za-z0-9_.+-]*):");
  private static final Pattern NAME_IN_ADDRESS = Pattern.compile("[?&;:,(] *([A-Za-z.]+) *=");
  private static final Pattern PRIVATE_H2 = Pattern.compile("(?i)jdbc:h2:mem:(;|$)");

  private final String vendorName;
  private final String vendorUrl;
  private final Properties vendorProperties;
  private final OptionValues values = new OptionValues();
  private final Options options;
  private final List<String> secrets;

  private WinnowUrl(VendorUrl url, DividedProperties properties) throws SQLException {
    this.vendorName = url.vendor();
    this.vendorUrl = url.with(takeOptions(url, values));
    this.vendorProperties = properties.vendor();
    values.fallBackOn(properties.winnow());
    this.options = values.toOptions();
    boolean needsSecond = options.rejectTable() != null || options.run() != null;
    if (needsSecond && PRIVATE_H2.matcher(vendorUrl).lookingAt()) {
      throw Option.failure(
          "Winnow's options rejectTable and run need a second connection, which cannot reach an in-memory database without a name. Give it one, as in h2:mem:claims.");
    }
    this.secrets = Secrets.in(url, vendorProperties);
  }

  /** Whether the URL alone shows that it is Winnow's. */
  public static boolean accepts(@Nullable String url) {
    return accepts(url, null);
  }

  public static boolean accepts(@Nullable String url, @Nullable Properties info) {
    if (url == null || hasPrefix(url)) {
      return url != null;
    }
    String vendor = vendorName(url);
    if (vendor.isEmpty()) {
      return false;
    }
    VendorUrl parts = new VendorUrl(vendor, url);
    List<Object> names = new ArrayList<>();
    parts.settings().forEach(setting -> names.add(setting.name()));
    // A misplaced option is refused, where the vendor would take it for part of a name.
    NAME_IN_ADDRESS.matcher(parts.address()).results().forEach(name -> names.add(name.group(1)));
    if (info != null) {
      names.addAll(info.keySet());
      names.addAll(info.stringPropertyNames());
    }
    return names.stream().anyMatch(name -> OptionNames.hasPrefix(name.toString()));
  }

  /** Whether it starts with {@code jdbc:winnow:}, so that no vendor's driver would take it. */
  public static boolean hasPrefix(String url) {
    return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /**
   * Reads and checks the options of any JDBC URL.
   *
   * @throws SQLException with SQLState WN002, if the URL or an option is wrong
   */
  public static WinnowUrl parse(String url, @Nullable Properties info) throws SQLException {
    return new WinnowUrl(vendorPart(url), DividedProperties.of(info));
  }

  /**
   * Describes Winnow's options, with the values given so far. Tools ask while the user is still
   * typing, so the values are not checked and the vendor's part may be missing.
   */
  public static DriverPropertyInfo[] propertyInfo(String url, @Nullable Properties info)
      throws SQLException {
    OptionValues values = new OptionValues();
    if (!vendorName(url).isEmpty()) {
      takeOptions(vendorPart(url), values);
    }
    values.fallBackOn(DividedProperties.of(info).winnow());
    return Option.documented().stream()
        .map(option -> option.propertyInfo(values.given(option)))
        .toArray(DriverPropertyInfo[]::new);
  }

  /** The URL for the vendor's driver: as written, less {@code winnow:} and Winnow's options. */
  public String vendorUrl() {
    return vendorUrl;
  }

  /** A fresh copy of the properties, defaults included, less Winnow's. */
  public Properties vendorProperties() {
    Properties copy = new Properties();
    copy.putAll(vendorProperties);
    return copy;
  }

  /** A copy of the options that were given, by their usual spelling. */
  public Map<String, String> givenOptions() {
    return values.bySpelling();
  }

  public Options options() {
    return options;
  }

  /** The vendor's sub-protocol in lower case, such as {@code mysql}. */
  public String vendorName() {
    return vendorName;
  }

  /** The passwords in the URL and the properties, raw and decoded, longest first, none blank. */
  public List<String> secrets() {
    return secrets;
  }

  /** What follows {@code jdbc:} and any {@code winnow:}; empty if it is no JDBC URL. */
  private static String afterScheme(String url) {
    boolean jdbc = url.regionMatches(true, 0, JDBC, 0, JDBC.length());
    return jdbc ? url.substring((hasPrefix(url) ? PREFIX : JDBC).length()) : "";
  }

  private static String vendorName(String url) {
    Matcher name = VENDOR.matcher(afterScheme(url));
    return name.lookingAt() ? name.group(1).toLowerCase(Locale.ROOT) : "";
  }

  private static VendorUrl vendorPart(String url) throws SQLException {
    String vendor = vendorName(url);
    String fault =
        switch (vendor) {
          case "" -> "names no database driver after jdbc:winnow:";
          case "winnow" -> "has winnow: twice";
          case "jdbc" -> "has jdbc: twice";
          default -> null;
        };
    if (fault != null) {
      throw Option.failure(
          "The URL %s; write jdbc:winnow: and then the vendor's URL without its jdbc:, as in jdbc:winnow:mysql://host/database."
              .formatted(fault));
    }
    return new VendorUrl(vendor, JDBC + afterScheme(url));
  }

  /** Moves Winnow's settings into the values, and returns the vendor's. */
  private static List<Setting> takeOptions(VendorUrl url, OptionValues values) throws SQLException {
    refuseMisplacedOptions(url);
    List<Setting> kept = new ArrayList<>();
    for (Setting setting : url.settings()) {
      Option option = OptionNames.resolve(setting.name());
      if (option == null) {
        kept.add(setting);
      } else {
        values.put(option, decodedValue(option, setting, url.style()));
      }
    }
    return kept;
  }

  private static String decodedValue(Option option, Setting setting, UrlStyle style)
      throws SQLException {
    String raw = setting.rawValue();
    if (raw == null) {
      throw option.error("has no value; write " + option.spelling() + "=value");
    }
    String value = style.decode(raw);
    if (value == null) {
      throw option.error("is not percent-encoded UTF-8; write a percent sign as %25");
    }
    return value;
  }

  /** H2 would take {@code mem:claims?stopOnErrors=5} for a database's name, and set no limit. */
  private static void refuseMisplacedOptions(VendorUrl url) throws SQLException {
    Matcher names = NAME_IN_ADDRESS.matcher(url.address());
    while (names.find()) {
      Option option = OptionNames.resolve(names.group(1));
      if (option != null) {
        UrlStyle style = url.style();
        throw option.error(
            "is not among this URL's settings; write them at its end, as %sname=value%sname=value"
                .formatted(style.opener, style.separator));
      }
    }
  }

  /** Connection properties, divided between Winnow and the vendor. */
  private record DividedProperties(OptionValues winnow, Properties vendor) {
    static DividedProperties of(@Nullable Properties info) throws SQLException {
      DividedProperties own = new DividedProperties(new OptionValues(), new Properties());
      if (info == null) {
        return own;
      }
      for (Map.Entry<Object, Object> entry : info.entrySet()) {
        own.add(entry.getKey(), entry.getValue());
      }
      DividedProperties defaults = new DividedProperties(new OptionValues(), own.vendor);
      for (String name : info.stringPropertyNames()) {
        if (!info.containsKey(name)) {
          defaults.add(name, info.getProperty(name));
        }
      }
      refuseUnreadableDefaults(info);
      own.winnow.fallBackOn(defaults.winnow);
      return own;
    }

    private void add(Object key, Object value) throws SQLException {
      Option option = key instanceof String name ? OptionNames.resolve(name) : null;
      if (option == null) {
        vendor.put(key, value);
      } else {
        winnow.put(option, value.toString());
      }
    }

    /** Properties lists a default that is no String, but has no way to give its value. */
    private static void refuseUnreadableDefaults(Properties info) throws SQLException {
      Iterable<?> names;
      try {
        names = Collections.list(info.propertyNames());
      } catch (ClassCastException keyIsNoString) {
        return;
      }
      for (Object key : names) {
        String name = key.toString();
        boolean unreadable = !info.containsKey(name) && info.getProperty(name) == null;
        Option option = unreadable ? OptionNames.resolve(name) : null;
        if (option != null) {
          throw option.error("cannot be read from the properties' defaults; give it as a String");
        }
      }
    }
  }
}
