package dev.winnow.internal.spark;

import dev.winnow.internal.options.WinnowUrl;
import java.util.Locale;

/** Lets a vendor's Spark dialect judge a Winnow URL as it would judge its own. */
public final class DialectUrls {
  private DialectUrls() {}

  /**
   * The URL to show to the vendor's dialect. For any but a Winnow URL it is empty: where two
   * dialects take a URL, Spark merges them into one that lacks most of their behaviour.
   */
  public static String asVendorUrl(String url) {
    if (!WinnowUrl.hasPrefix(url)) {
      return "";
    }
    // Spark has no dialect for MariaDB, which also takes a name in double quotes for text.
    return url.toLowerCase(Locale.ROOT)
        .replaceFirst("^jdbc:winnow:", "jdbc:")
        .replaceFirst("^jdbc:mariadb:", "jdbc:mysql:");
  }
}
