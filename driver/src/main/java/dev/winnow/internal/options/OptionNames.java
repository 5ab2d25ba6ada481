package dev.winnow.internal.options;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells Winnow's names from the vendor's, and catches attempts at them that would be ignored. */
final class OptionNames {
  private static final String PREFIX = "winnow.";
  private static final Pattern PUNCTUATION = Pattern.compile("[-_. ]");
  private static final List<String> ALL =
      Option.documented().stream().map(Option::spelling).toList();

  private OptionNames() {}

  /** The option of exactly this name, apart from letter case and the prefix. */
  static @Nullable Option exact(String name) {
    String bare = withoutPrefix(name);
    for (Option option : Option.values()) {
      if (option.spelling().equalsIgnoreCase(bare)) {
        return option;
      }
    }
    return null;
  }

  /** The option of this name; null if the name is the vendor's. */
  static @Nullable Option resolve(String name) throws SQLException {
    Option option = exact(name);
    if (option != null) {
      return option;
    }
    String meant = nearest(name);
    if (meant != null) {
      throw Option.failure("Winnow has no option " + name.strip() + "; write " + meant + ".");
    }
    if (hasPrefix(name)) {
      // Not quoted: a mistyped separator can make a password part of a name.
      throw Option.failure(
          "A name that starts with %s is none of Winnow's options; use one of %s."
              .formatted(PREFIX, String.join(", ", ALL)));
    }
    return null;
  }

  /** The option of this name, where no name can be the vendor's. */
  static Option require(String name) throws SQLException {
    Option option = resolve(name);
    if (option == null) {
      throw Option.failure(
          "Winnow has no option " + name.strip() + "; use one of " + String.join(", ", ALL) + ".");
    }
    return option;
  }

  static boolean hasPrefix(String name) {
    return name.strip().regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  private static String withoutPrefix(String name) {
    return name.strip().substring(hasPrefix(name) ? PREFIX.length() : 0);
  }

  private static @Nullable String nearest(String name) {
    String letters = PUNCTUATION.matcher(name.strip().toLowerCase(Locale.ROOT)).replaceAll("");
    String bare = letters.startsWith("winnow") ? letters.substring("winnow".length()) : letters;
    String nearest = null;
    int least = Integer.MAX_VALUE;
    for (String known : ALL) {
      int allowed = slipsAllowed(known);
      if (Math.abs(known.length() - bare.length()) <= allowed) {
        int slips = slips(bare, known.toLowerCase(Locale.ROOT));
        if (slips <= allowed && slips < least) {
          least = slips;
          nearest = known;
        }
      }
    }
    return nearest;
  }

  /** Short names get less room, and plain words such as "tables" none: a vendor may use "table". */
  private static int slipsAllowed(String known) {
    if (known.equals(known.toLowerCase(Locale.ROOT))
        && !known.equals(Option.HIERARCHY.spelling())) {
      return 0;
    }
    return known.length() >= 12 ? 2 : 1;
  }

  /** The fewest letters added, dropped, changed or swapped with a neighbour. */
  private static int slips(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int changed = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
