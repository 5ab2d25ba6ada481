package dev.winnow.internal.options;

import dev.winnow.internal.options.VendorUrl.Setting;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the passwords in a URL and its properties, in each form that a message might quote. */
final class Secrets {
  private static final String SECRET_WORD =
      "(?:password|passwd|pwd|passphrase|secret|token|crypt_key)[0-9]?";
  private static final Pattern SECRET_NAME = Pattern.compile("(?is).*" + SECRET_WORD + "|pass|key");

  /** In a MySQL host list, after the wrong separator, or inside another setting's value. */
  private static final Pattern EMBEDDED = Pattern.compile("(?i)" + SECRET_WORD + " *= *([^&;,)]+)");

  /** In SQL that a setting runs, such as H2's INIT. */
  private static final Pattern IN_SQL =
      Pattern.compile("(?i)(?:password|identified by) +'([^']+)'");

  /** {@code user:password@}, once for each host of a list. */
  private static final Pattern HOST_LOGIN = Pattern.compile("(?://|[,\\[])[^:/@,\\[]*:([^@]*)@");

  private final Set<String> found = new HashSet<>();
  private final UrlStyle style;
  private final boolean h2;

  private Secrets(VendorUrl url) {
    this.style = url.style();
    this.h2 = url.vendor().equals("h2");
  }

  /** The secrets, longest first, so that scrubbing a short one cannot break up a longer one. */
  static List<String> in(VendorUrl url, Properties properties) {
    Secrets secrets = new Secrets(url);
    secrets.searchAddress(url.address());
    url.settings().forEach(secrets::searchSetting);
    properties.forEach(secrets::searchProperty);
    return secrets.found.stream()
        .sorted(
            Comparator.comparingInt(String::length)
                .reversed()
                .thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  private void searchAddress(String address) {
    searchText(address);
    addMatches(HOST_LOGIN, address);
    Matcher oracle = VendorUrl.ORACLE_LOGIN.matcher(address);
    if (oracle.lookingAt()) {
      add(oracle.group(1));
      add(oracle.group(2));
    }
    // A password with an unencoded @ in it runs to the last one.
    int authority = address.indexOf("//");
    int colon = authority < 0 ? -1 : address.indexOf(':', authority);
    if (colon >= 0 && colon < address.lastIndexOf('@')) {
      addWritten(address.substring(colon + 1, address.lastIndexOf('@')));
    }
  }

  private void searchSetting(Setting setting) {
    String value = setting.rawValue();
    if (value != null && SECRET_NAME.matcher(setting.name().strip()).matches()) {
      addWritten(value);
    } else {
      searchText(setting.text());
    }
  }

  private void searchProperty(Object name, Object value) {
    if (SECRET_NAME.matcher(name.toString()).matches()) {
      add(value instanceof char[] letters ? new String(letters) : value.toString());
    } else if (value instanceof String text) {
      searchText(text);
    }
  }

  private void searchText(String text) {
    addMatches(EMBEDDED, text);
    addMatches(IN_SQL, text);
  }

  private void addMatches(Pattern pattern, String text) {
    pattern.matcher(text).results().forEach(match -> addWritten(match.group(1)));
  }

  private void addWritten(String raw) {
    add(raw);
    add(style.decode(raw));
    if (style == UrlStyle.QUERY) {
      add(UrlStyle.percentDecode(raw));
    } else if (h2) {
      add(raw.replaceAll("\\\\(.)", "$1"));
    }
  }

  private void add(@Nullable String secret) {
    if (secret == null || secret.isBlank()) {
      return;
    }
    found.add(secret);
    found.add(secret.strip());
    // An encrypted H2 database takes the file's password, a space, and the user's.
    int space = secret.strip().indexOf(' ');
    if (h2 && space > 0) {
      found.add(secret.strip().substring(0, space));
      found.add(secret.strip().substring(space + 1));
    }
  }
}
