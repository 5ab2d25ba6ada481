package dev.winnow.cli.convert;

import dev.winnow.internal.dialect.ValueKind;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses the text of a date or time that the database reads itself, as in an array, if it would
 * drop or guess at a part of it.
 *
 * @param digits of a second
 */
record TimeCheck(ValueKind kind, int digits) implements ValueRule {
  private static final Pattern YEAR_NOT_FIRST = Pattern.compile("\\s*+\\d\\d?([-/.])\\d\\d?\\1\\d");
  private static final Pattern FRACTION = Pattern.compile("(?::\\d\\d?|\\d{6})\\.(\\d++)");
  private static final Pattern TIME_AND_ZONE =
      Pattern.compile("(?i)(\\d\\d?:[\\d:.]++)\\s*+([AP]M\\b)?+\\s*+(\\S*+)");
  // An era or a year may stand where a zone would.
  private static final Pattern NO_OFFSET =
      Pattern.compile("(?i)|Z|UTC|GMT|[-+][0:]*+|BC|AD|\\d{4}");
  private static final Pattern MIDNIGHT = Pattern.compile("(?i)[0:.]++|12:[0:.]++AM");

  @Override
  public Object apply(Object value) throws UnconvertibleValue {
    String text = value.toString();
    if (YEAR_NOT_FIRST.matcher(text).lookingAt()) {
      throw new UnconvertibleValue(
          "has a date that the database would guess at. Put the year first");
    }
    Matcher time = TIME_AND_ZONE.matcher(text);
    boolean timed = time.find();
    if (timed && kind == ValueKind.DATE) {
      if (!MIDNIGHT.matcher(time.group(1) + Objects.toString(time.group(2), "")).matches()) {
        throw new UnconvertibleValue("has a time of day, which a date cannot hold");
      }
    } else if (timed
        && kind != ValueKind.ZONED_TIMESTAMP
        && !NO_OFFSET.matcher(time.group(3)).matches()) {
      throw new UnconvertibleValue("has an offset from UTC, which its column cannot hold");
    }
    Matcher fraction = FRACTION.matcher(text);
    if (fraction.find() && fraction.group(1).chars().skip(digits).anyMatch(unit -> unit != '0')) {
      throw new UnconvertibleValue("keeps " + digits + " digits of a second, and would be rounded");
    }
    return value;
  }
}
