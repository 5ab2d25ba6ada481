package dev.winnow.internal.options;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A vendor's URL, cut into its address and its settings, with nothing changed. */
final class VendorUrl {
  /** Oracle's {@code user/password@}, whose password may hold a question mark. */
  static final Pattern ORACLE_LOGIN =
      Pattern.compile("(?i)jdbc:oracle:\\w+:[^/@]*/(?:\"([^\"]*)\"|([^@]*))@");

  private final String vendor;
  private final UrlStyle style;
  private final String address;
  private final List<Setting> settings = new ArrayList<>();

  /** One {@code name=value}, as written. */
  record Setting(String text) {
    String name() {
      int equals = text.indexOf('=');
      return equals < 0 ? text : text.substring(0, equals);
    }

    @Nullable String rawValue() {
      int equals = text.indexOf('=');
      return equals < 0 ? null : text.substring(equals + 1);
    }
  }

  VendorUrl(String vendor, String url) {
    this.vendor = vendor;
    this.style = UrlStyle.of(vendor, url);
    Matcher login = ORACLE_LOGIN.matcher(url);
    int opener = url.indexOf(style.opener, login.lookingAt() ? login.end() : 0);
    int at = opener < 0 ? url.length() : opener;
    this.address = url.substring(0, at);
    while (at < url.length()) {
      int end = style.endOfSetting(url, at + 1);
      settings.add(new Setting(url.substring(at + 1, end)));
      at = end;
    }
  }

  String vendor() {
    return vendor;
  }

  UrlStyle style() {
    return style;
  }

  /** All that comes before the settings. */
  String address() {
    return address;
  }

  List<Setting> settings() {
    return List.copyOf(settings);
  }

  /** The URL with only these of its settings. */
  String with(List<Setting> kept) {
    StringJoiner url =
        new StringJoiner(String.valueOf(style.separator), address + style.opener, "");
    url.setEmptyValue(address);
    kept.forEach(setting -> url.add(setting.text()));
    return url.toString();
  }
}
