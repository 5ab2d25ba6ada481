package dev.winnow.cli.convert;

import dev.winnow.cli.command.Terminal;
import dev.winnow.internal.dialect.Coercion;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.ValueRules;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses values that a column would store as others, without an error. */
final class CoercionChecks {
  static final ValueRule NO_TEXT =
      refusing(
          value -> true,
          "is an array or a row, which this database does not read from text (see --skip-column)");

  private static final Pattern INTEGER = Pattern.compile("\\s*+[-+]?\\d++\\s*+");
  private static final Pattern YEAR = Pattern.compile("\\d{4}");
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d{1,6})?");

  private CoercionChecks() {}

  static ValueRule against(@Nullable Coercion coercion) {
    if (coercion instanceof Coercion.RoundsFloat rounds) {
      return value -> {
        if (value instanceof Double number && Double.isFinite(number)) {
          NumberParser.requireScale(BigDecimal.valueOf(number), rounds.scale());
        }
        return value;
      };
    }
    if (coercion instanceof Coercion.RoundsDigits rounds) {
      return refusing(
          value ->
              value instanceof BigDecimal number
                  && number.stripTrailingZeros().precision() > rounds.precision(),
          "keeps " + rounds.precision() + " digits, and would be rounded");
    }
    if (coercion instanceof Coercion.RoundsNumber rounds) {
      return value -> {
        Matcher number = NUMBER.matcher(value.toString());
        if (number.find()) {
          NumberParser.requireScale(new BigDecimal(number.group()), rounds.scale());
        }
        return value;
      };
    }
    if (coercion instanceof Coercion.CutsTime cuts) {
      return new TimeCheck(cuts.kind(), cuts.digits());
    }
    if (coercion instanceof Coercion.CutsInterval cuts) {
      return new IntervalCheck(cuts.lastField(), cuts.digits());
    }
    if (coercion instanceof Coercion.CutsText cuts) {
      return tooLong(
          text -> bytes(text) > cuts.bytes(),
          "holds at most " + Terminal.counted(cuts.bytes(), "byte"));
    }
    if (coercion instanceof Coercion.CutsSpaces cuts) {
      return tooLong(
          text ->
              text.endsWith(" ")
                  && (cuts.inBytes() ? bytes(text) : text.codePointCount(0, text.length()))
                      > cuts.length(),
          "holds at most %d %s, spaces at the end included"
              .formatted(cuts.length(), cuts.inBytes() ? "bytes" : "characters"));
    }
    if (coercion instanceof Coercion.InElements array) {
      return inEach(Literals::elements, against(array.each()));
    }
    if (coercion instanceof Coercion.InBounds range) {
      return inEach(Literals::bounds, against(range.each()));
    }
    if (coercion instanceof Coercion.InFields composite) {
      return inFields(composite.byPosition());
    }
    if (coercion instanceof Coercion.RoundsMoney rounds) {
      return money(rounds.decimalSign(), rounds.scale());
    }
    if (coercion instanceof Coercion.NumberIsPosition list) {
      String members = "," + list.members() + ",";
      return refusing(
          value ->
              INTEGER.matcher(value.toString()).matches() && !members.contains(",'" + value + "',"),
          "is none of its column's values, and would be taken as a position");
    }
    if (coercion instanceof Coercion.ZeroGeneratesKey) {
      return refusing(
          value -> value instanceof Number number && number.doubleValue() == 0,
          "is 0, for which the database would generate a key (see NO_AUTO_VALUE_ON_ZERO)");
    }
    return coercion instanceof Coercion.GuessesCentury ? CoercionChecks::year : ValueRule.NONE;
  }

  /** Makes sure that a time for a column with a zone is one instant, and the file's. */
  static ValueRule inZone(ValueRules.SessionZone session) {
    ZoneId zone = session.zone();
    return value -> {
      if (value instanceof OffsetDateTime moment && !session.takesOffsets()) {
        LocalDateTime local =
            zone == null ? null : moment.atZoneSameInstant(zone).toLocalDateTime();
        if (local == null || !occursOnce(local, zone)) {
          throw new UnconvertibleValue(
              "has an offset, and no sure spelling in the session's time zone. Set the session's time_zone to '+00:00'");
        }
        return local;
      }
      if (value instanceof LocalDateTime local && !occursOnce(local, zone)) {
        throw new UnconvertibleValue(
            "is a time that the session's time zone skips or repeats, as its clocks change");
      }
      return value;
    };
  }

  private static boolean occursOnce(LocalDateTime local, @Nullable ZoneId zone) {
    return zone == null || zone.getRules().getValidOffsets(local).size() == 1;
  }

  /** The server drops a separator of thousands wherever it is, and rounds what is left. */
  private static ValueRule money(char sign, int kept) {
    String group = "(?:[" + (sign == '.' ? ',' : '.') + "\\h]\\d{3})";
    String fraction = "[" + sign + "]\\d{0," + kept + "}+0*+";
    // One group and no fraction could be a fraction with the other sign.
    Pattern amount =
        Pattern.compile(
            "[^\\d.,]*+(?:\\d++|\\d*+F|\\d{1,3}G++F|\\d{1,3}G{2,}+)[^\\d.,]*+"
                .replace("F", fraction)
                .replace("G", group));
    return refusing(
        value -> !amount.matcher(value.toString()).matches(),
        "is not plainly an amount with at most %d digits after a '%s'".formatted(kept, sign));
  }

  private static Object year(Object value) throws UnconvertibleValue {
    String text = Conventions.bare(value.toString());
    if (!YEAR.matcher(text).matches()) {
      throw new UnconvertibleValue("is not a year of four digits");
    }
    return text;
  }

  private static ValueRule inEach(Function<String, List<String>> parts, ValueRule rule) {
    return value -> {
      for (String part : parts.apply(value.toString())) {
        rule.apply(part);
      }
      return value;
    };
  }

  private static ValueRule inFields(Map<Integer, Coercion> byPosition) {
    Map<Integer, ValueRule> rules = new HashMap<>();
    byPosition.forEach((position, coercion) -> rules.put(position, against(coercion)));
    return value -> {
      List<String> fields = Literals.fields(value.toString());
      for (int i = 0; i < fields.size(); i++) {
        if (!fields.get(i).isEmpty()) {
          rules.getOrDefault(i, ValueRule.NONE).apply(fields.get(i));
        }
      }
      return value;
    };
  }

  private static int bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8).length;
  }

  private static ValueRule tooLong(Predicate<String> wrong, String why) {
    return value -> {
      if (wrong.test(value.toString())) {
        throw new UnconvertibleValue(ErrorCode.TOO_LONG, why);
      }
      return value;
    };
  }

  private static ValueRule refusing(Predicate<Object> wrong, String why) {
    return value -> {
      if (wrong.test(value)) {
        throw new UnconvertibleValue(why);
      }
      return value;
    };
  }
}
