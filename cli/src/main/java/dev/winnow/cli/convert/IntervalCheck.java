package dev.winnow.cli.convert;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an interval with a part that its column would round or drop. It reads the spellings of
 * SQL, of ISO 8601 and of PostgreSQL, and leaves to the database whether the text is one at all.
 *
 * @param lastField the smallest that the column keeps
 * @param digits of a second
 */
record IntervalCheck(ChronoUnit lastField, int digits) implements ValueRule {
  private static final String NUMBER = "(?:\\d{1,40}+\\.?\\d{0,40}+|\\.\\d{1,40}+)";

  private static final Pattern PART =
      Pattern.compile(
          "(?<years>\\d++)-(?<months>\\d{1,40}+)(?:-(?<days>\\d{1,40}+))?"
              + "|(?<first>\\d{1,40}+):(?<second>N)(?::(?<third>N))?".replace("N", NUMBER)
              + "|(?<amount>N(?:e[-+]?\\d{1,3})?)[\\s']*+(?<unit>[a-z]*+)".replace("N", NUMBER));

  private static final Pattern TIME_AHEAD = Pattern.compile("[-+\\s]*+\\d++:");

  /** By the start of their names. The first that fits is meant. */
  private static final List<Map.Entry<String, ChronoUnit>> UNITS =
      List.of(
          Map.entry("mic", ChronoUnit.MICROS),
          Map.entry("us", ChronoUnit.MICROS),
          Map.entry("milli", ChronoUnit.MILLIS),
          Map.entry("ms", ChronoUnit.MILLIS),
          Map.entry("mil", ChronoUnit.MILLENNIA),
          Map.entry("mon", ChronoUnit.MONTHS),
          Map.entry("m", ChronoUnit.MINUTES),
          Map.entry("s", ChronoUnit.SECONDS),
          Map.entry("h", ChronoUnit.HOURS),
          Map.entry("dec", ChronoUnit.DECADES),
          Map.entry("d", ChronoUnit.DAYS),
          Map.entry("w", ChronoUnit.WEEKS),
          Map.entry("y", ChronoUnit.YEARS),
          Map.entry("c", ChronoUnit.CENTURIES));

  private static final BigDecimal DAYS_OF_A_MONTH = BigDecimal.valueOf(30);

  @Override
  public Object apply(Object value) throws UnconvertibleValue {
    String text = Conventions.bare(value.toString()).toLowerCase(Locale.ROOT);
    // In ISO 8601, an M before the T means months.
    int timeFrom =
        !text.startsWith("p") ? 0 : text.contains("t") ? text.indexOf('t') : text.length();
    Matcher part = PART.matcher(text);
    while (part.find()) {
      if (!fits(part, text, part.start() < timeFrom)) {
        throw new UnconvertibleValue(
            lastField == ChronoUnit.SECONDS
                ? "keeps whole months and " + digits + " digits of a second, and would be rounded"
                : "keeps whole "
                    + lastField.toString().toLowerCase(Locale.ROOT)
                    + ", and would be cut");
      }
    }
    return value;
  }

  private boolean fits(Matcher part, String text, boolean inIsoDate) {
    if (part.group("years") != null) {
      return fits(part.group("months"), ChronoUnit.MONTHS)
          && fits(part.group("days"), ChronoUnit.DAYS);
    }
    if (part.group("first") != null) {
      boolean hasHours = part.group("third") != null || !part.group("second").contains(".");
      return fits(part.group("first"), hasHours ? ChronoUnit.HOURS : ChronoUnit.MINUTES)
          && fits(part.group("second"), hasHours ? ChronoUnit.MINUTES : ChronoUnit.SECONDS)
          && fits(part.group("third"), ChronoUnit.SECONDS);
    }
    String name = part.group("unit");
    ChronoUnit unit =
        UNITS.stream()
            .filter(known -> name.startsWith(known.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(null);
    if (unit == null) {
      boolean beforeTime = TIME_AHEAD.matcher(text).region(part.end(), text.length()).lookingAt();
      unit = beforeTime ? ChronoUnit.DAYS : lastField;
    }
    return fits(
        part.group("amount"), inIsoDate && unit == ChronoUnit.MINUTES ? ChronoUnit.MONTHS : unit);
  }

  private boolean fits(@Nullable String amount, ChronoUnit unit) {
    return amount == null || fits(new BigDecimal(amount), unit);
  }

  /**
   * Months, days and seconds are kept apart. A fraction of one of the first two goes to the next.
   */
  private boolean fits(BigDecimal amount, ChronoUnit unit) {
    ChronoUnit base = base(unit);
    BigDecimal inBase = amount.multiply(seconds(unit).divide(seconds(base)));
    if (lastField.compareTo(base) >= 0) {
      if (base(lastField) != base) {
        return amount.signum() == 0;
      }
      BigDecimal step = seconds(lastField).divide(seconds(base));
      return inBase
              .remainder(lastField == ChronoUnit.SECONDS ? step.movePointLeft(digits) : step)
              .signum()
          == 0;
    }
    BigDecimal fraction = inBase.remainder(BigDecimal.ONE);
    if (base == ChronoUnit.DAYS) {
      return fits(fraction.multiply(seconds(base)), ChronoUnit.SECONDS);
    }
    // What a fraction of a year leaves over is dropped.
    return unit == ChronoUnit.MONTHS
        ? fits(fraction.multiply(DAYS_OF_A_MONTH), ChronoUnit.DAYS)
        : fraction.signum() == 0;
  }

  private static ChronoUnit base(ChronoUnit unit) {
    if (unit.compareTo(ChronoUnit.MONTHS) >= 0) {
      return ChronoUnit.MONTHS;
    }
    return unit.isDateBased() ? ChronoUnit.DAYS : ChronoUnit.SECONDS;
  }

  private static BigDecimal seconds(ChronoUnit unit) {
    Duration length = unit.getDuration();
    return BigDecimal.valueOf(length.getSeconds()).add(BigDecimal.valueOf(length.getNano(), 9));
  }
}
