package dev.winnow.proxy.server.settings;

import dev.winnow.internal.options.Option;
import dev.winnow.internal.options.Options;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The most errors that a client's options may tolerate in one count.
 *
 * @param operators the proxy's own options, which a client may always keep
 */
public record ErrorCeiling(long errors, Options operators) {
  /** Null if none is given. */
  static @Nullable ErrorCeiling of(GivenSettings given, Options operators) {
    String text = given.text(Setting.ERROR_CEILING);
    if (text == null) {
      return null;
    }
    if (!text.matches("[0-9]{1,18}")) {
      throw new SettingException("--error-ceiling needs a whole number.");
    }
    ErrorCeiling ceiling = new ErrorCeiling(Long.parseLong(text), operators);
    if (ceiling.passedBy(operators)) {
      throw new SettingException(
          operators.errorLimitSpelling()
              + " tolerates more than --error-ceiling. Lower it, or leave it out.");
    }
    return ceiling;
  }

  /**
   * The options that hold for a client who asks for these. A declared load without a count, such as
   * one that names only a percentage, gets the ceiling for its count.
   */
  public Options impose(Options asked) throws SQLException {
    String refused = refusedPart(asked);
    if (refused != null) {
      throw new SQLException(
          "This proxy's --error-ceiling allows at most %d errors, so a client cannot %s."
              .formatted(errors, refused));
    }
    return asked.declared() && asked.errorLimit().isEmpty()
        ? asked.with(Map.of(Option.MAX_ERRORS.spelling(), Long.toString(errors)))
        : asked;
  }

  private @Nullable String refusedPart(Options asked) {
    if (passedBy(asked)) {
      return "set " + asked.errorLimitSpelling() + ", which tolerates more. Name a lower limit";
    }
    if (asked.orphans() == Options.Orphans.IGNORE && operators.orphans() != asked.orphans()) {
      return "set orphanRowHandling=ignore, which leaves rows out uncounted";
    }
    if (asked.duplicates() == Options.Duplicates.FIRST_ROW
        && operators.duplicates() != asked.duplicates()) {
      return "set duplicateParentRowHandling=firstRow, which leaves rows out uncounted";
    }
    // A client can always begin a new count between transactions, unless the operator names a time.
    return Objects.equals(asked.window(), operators.window())
        ? null
        : "change the time over which errorScope counts them. Give errorScope when the proxy is started";
  }

  private boolean passedBy(Options options) {
    return options.errorLimit().isPresent()
        ? options.errorLimit().getAsLong() > errors
        : options.given().containsKey(Option.STOP_ON_ERRORS.spelling());
  }
}
