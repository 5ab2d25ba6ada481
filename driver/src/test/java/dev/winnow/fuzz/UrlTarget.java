package dev.winnow.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.options.WinnowUrl;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;

/** Any URL is refused with WN002, or leaves a vendor URL that has only lost characters. */
public final class UrlTarget {
  private UrlTarget() {}

  public static void fuzzerTestOneInput(byte[] input) throws SQLException {
    String rest = new String(input, StandardCharsets.UTF_8);
    WinnowUrl url;
    try {
      url = WinnowUrl.parse("jdbc:winnow:" + rest, null);
    } catch (SQLException refusal) {
      assertThat(refusal.getSQLState()).isEqualTo("WN002");
      return;
    }
    String left = url.vendorUrl().substring("jdbc:".length());
    int at = 0;
    for (int i = 0; i < left.length(); i++) {
      at = rest.indexOf(left.charAt(i), at) + 1;
      if (at == 0) {
        throw new AssertionError(left + " is not part of " + rest);
      }
    }
    assertThat(url.secrets().stream().anyMatch(String::isBlank)).isFalse();
    // No option is left to take.
    assertThat(WinnowUrl.parse("jdbc:winnow:" + left, null).vendorUrl()).isEqualTo(url.vendorUrl());
  }
}
