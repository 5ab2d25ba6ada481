package dev.winnow.cli.schema;

import dev.winnow.cli.convert.AmbiguousValue;
import dev.winnow.cli.convert.ColumnType;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Conventions.Clue;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.convert.UnconvertibleValue;
import dev.winnow.cli.convert.ValueFormat;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Records.Form;
import dev.winnow.internal.dialect.ValueKind;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the values of one column show of its type. A few that fit no type with the others will be
 * rejects.
 */
final class ColumnProfile {
  private static final int ONE_MISFIT_IN = 20;
  private static final int FEWEST_WITH_A_MISFIT = 5;
  private static final int MAX_INTEGER_DIGITS = 18;
  private static final int MAX_USUAL_SCALE = 6;
  private static final int DIGITS_OF_A_DOUBLE = 17;
  private static final int MAX_DIGITS = 65;
  // A type that so many values have not fitted, and most of all, is no longer tried.
  private static final int GIVE_UP = 1_000;
  // As numbers, these would lose their zeros or their sign.
  private static final Pattern CODE = Pattern.compile("0\\d.*|\\+\\d[\\d ]{6,}");
  private static final Pattern TRUTH = Pattern.compile("(?i:true|false|yes|no)|t|f");
  private static final Conventions ANY_ORDER =
      new Conventions() {
        @Override
        public Clue sign(String number, @Nullable Clue own) {
          return Clue.DECIMAL_POINT;
        }

        @Override
        public Clue order(char separator) {
          return Clue.DAY_FIRST;
        }
      };

  /** One way to read the values, and what those that fit it have been like. */
  private static final class Reading {
    final Field field;
    final Converter converter;
    long fits;
    long misfits;
    int wholeDigits;
    int scale;
    int precision;
    boolean exponent;
    boolean timeOfDay;
    boolean offset;

    Reading(ValueKind kind, ValueFormat format) {
      this.field = Field.any(kind);
      this.converter = new Converter(format, ANY_ORDER);
    }

    boolean add(String text, boolean literal) {
      try {
        if (misfits < GIVE_UP || misfits < fits) {
          note(converter.value(field, text, literal), text);
          fits++;
          return true;
        }
      } catch (UnconvertibleValue | AmbiguousValue other) {
        // It is counted below.
      }
      misfits++;
      return false;
    }

    private void note(Object value, String text) {
      if (value instanceof BigDecimal number) {
        wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
        scale = Math.max(scale, number.scale());
        precision = Math.max(precision, number.precision());
        exponent |= text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
      }
      offset |= value instanceof OffsetDateTime;
      timeOfDay |= text.indexOf(':') >= 0;
    }
  }

  private final FileSettings settings;
  private final List<Reading> numbers = new ArrayList<>();
  private final Reading moments;
  private final Reading times;
  private final Reading uuids = new Reading(ValueKind.UUID, ValueFormat.NONE);
  private long values;
  private long nulls;
  private long truths;
  private long lists;
  private long binary;
  private int longest;
  private boolean codes;

  ColumnProfile(FileSettings settings, ValueFormat format) {
    this.settings = settings;
    for (Clue sign :
        format.sign() == null
            ? List.of(Clue.DECIMAL_POINT, Clue.DECIMAL_COMMA)
            : List.of(format.sign())) {
      numbers.add(new Reading(ValueKind.DECIMAL, new ValueFormat(sign, null)));
    }
    this.moments = new Reading(ValueKind.ZONED_TIMESTAMP, format);
    this.times = new Reading(ValueKind.TIME, format);
    // The user has said that these are dates, though they may look like numbers.
    this.codes = format.dates() != null && !format.equals(settings.format());
  }

  /** Gives the cell's text without the space around it; null if it stands for NULL. */
  @Nullable String add(String cell, Form form) {
    String text = Conventions.bare(cell);
    if (form == Form.NULL || form == Form.ERROR || settings.isNull(text, null)) {
      nulls++;
      return null;
    }
    values++;
    longest = Math.max(longest, cell.length());
    lists += form == Form.JSON ? 1 : 0;
    binary += text.startsWith("\\x") && text.matches("\\\\x\\p{XDigit}*+") ? 1 : 0;
    truths += text.length() <= "false".length() && TRUTH.matcher(text).matches() ? 1 : 0;
    boolean literal = form == Form.LITERAL || form == Form.ROUNDED;
    boolean number = false;
    for (Reading each : numbers) {
      number |= each.add(text, literal);
    }
    codes |= number && text.charAt(0) <= '0' && CODE.matcher(text).matches();
    moments.add(text, literal);
    times.add(text, literal);
    uuids.add(text, literal);
    return text;
  }

  long values() {
    return values;
  }

  long nulls() {
    return nulls;
  }

  int longest() {
    return longest;
  }

  /** The type, and how many values are not of it. */
  record Choice(ColumnType type, long misfits) {}

  Choice choose() {
    Reading number = Collections.max(numbers, Comparator.comparingLong(each -> each.fits));
    ValueKind moment =
        moments.offset
            ? ValueKind.ZONED_TIMESTAMP
            : moments.timeOfDay ? ValueKind.TIMESTAMP : ValueKind.DATE;
    List<Choice> choices =
        List.of(
            new Choice(numberType(number), codes ? values : number.misfits),
            new Choice(ColumnType.of(moment), moments.misfits),
            new Choice(ColumnType.of(ValueKind.TIME), times.misfits),
            new Choice(ColumnType.of(ValueKind.UUID), uuids.misfits),
            new Choice(ColumnType.of(ValueKind.BOOLEAN), values - truths),
            new Choice(ColumnType.of(ValueKind.BINARY), values - binary),
            new Choice(ColumnType.of(ValueKind.JSON), values - lists));
    Choice best = Collections.min(choices, Comparator.comparingLong(Choice::misfits));
    long allowed = Math.max(values / ONE_MISFIT_IN, values < FEWEST_WITH_A_MISFIT ? 0 : 1);
    // Nobody mistypes a number as a UUID, so several among other values mean a column of names.
    boolean names = uuids.fits > 1 && best.type().kind() != ValueKind.UUID;
    return values == 0 || names || best.misfits() > allowed || best.type().kind() == ValueKind.TEXT
        ? new Choice(ColumnType.of(ValueKind.TEXT), 0)
        : best;
  }

  /** With room for larger numbers to come. A very long whole number is more likely a name. */
  private static ColumnType numberType(Reading number) {
    if (number.scale == 0 && !number.exponent) {
      return ColumnType.of(
          number.wholeDigits <= MAX_INTEGER_DIGITS ? ValueKind.INTEGER : ValueKind.TEXT);
    }
    boolean measured =
        number.scale > MAX_USUAL_SCALE
            || (number.exponent && number.wholeDigits > MAX_INTEGER_DIGITS);
    if (measured && number.precision <= DIGITS_OF_A_DOUBLE) {
      return ColumnType.of(ValueKind.FLOAT);
    }
    int scale = Math.max(2, number.scale);
    int size = Math.max(MAX_INTEGER_DIGITS, number.wholeDigits + 2 + scale);
    return size > MAX_DIGITS
        ? ColumnType.of(ValueKind.TEXT)
        : new ColumnType(ValueKind.DECIMAL, size, scale);
  }
}
