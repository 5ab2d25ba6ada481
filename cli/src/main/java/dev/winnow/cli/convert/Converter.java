package dev.winnow.cli.convert;

import dev.winnow.cli.convert.Conventions.Clue;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.ValueKind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts by the column's type. What the column would round, cut or guess at is refused. */
public final class Converter implements CellReader {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern HEX = Pattern.compile("(?:\\\\x|0[xX])\\p{XDigit}*+");
  private static final DateTimeFormatter SQL_TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);

  private static final Conventions UNDECIDED =
      new Conventions() {
        @Override
        public Clue sign(String number, @Nullable Clue own) throws AmbiguousValue {
          throw new AmbiguousValue("may have a decimal sign or a separator between thousands");
        }

        @Override
        public Clue order(char separator) throws AmbiguousValue {
          throw new AmbiguousValue("may have the day or the month first");
        }
      };

  private static final DateParser ISO_DATES = new DateParser(null, UNDECIDED);

  private final NumberParser numbers;
  private final DateParser dates;

  public Converter(ValueFormat given, Conventions conventions) {
    this.numbers = new NumberParser(given.sign(), conventions);
    this.dates = new DateParser(given.dates(), conventions);
  }

  /** What a cell proves of how its column spells numbers or dates; null if nothing. */
  public static Conventions.@Nullable Clue clue(Field field, String text) {
    return switch (field.kind()) {
      case DATE, TIMESTAMP, ZONED_TIMESTAMP -> DateParser.clue(Conventions.bare(text));
      default -> field.numeric() ? NumberParser.clue(Conventions.bare(text)) : null;
    };
  }

  /** Whether a text is of its column's kind, in some spelling. */
  public static boolean mayConvert(Field field, String text, boolean literal) {
    try {
      new Converter(ValueFormat.NONE, UNDECIDED).ofKind(field, text, literal);
      return true;
    } catch (AmbiguousValue inEitherReading) {
      return true;
    } catch (UnconvertibleValue never) {
      return false;
    }
  }

  @Override
  public Object value(Field field, String cell, boolean literal)
      throws UnconvertibleValue, AmbiguousValue {
    return field.rule().apply(ofKind(field, cell, literal));
  }

  private Object ofKind(Field field, String cell, boolean literal)
      throws UnconvertibleValue, AmbiguousValue {
    Column column = field.column();
    if (field.kind() == ValueKind.TEXT) {
      return whole(cell, column);
    }
    String text = Conventions.bare(cell);
    return switch (field.kind()) {
      case INTEGER -> numbers.integer(text, column, literal);
      case FLAG -> {
        Boolean truth = truth(text);
        yield truth == null ? numbers.integer(text, column, literal) : (Object) (truth ? 1 : 0);
      }
      case DECIMAL -> numbers.decimal(text, column, literal);
      case INEXACT_DECIMAL -> NumberParser.fittingDouble(numbers.decimal(text, column, literal));
      case FLOAT -> numbers.floating(text, literal);
      case BOOLEAN -> {
        Boolean truth = truth(text);
        if (truth == null) {
          throw new UnconvertibleValue("is none of true, false, yes, no, 1 and 0");
        }
        yield truth;
      }
      case BINARY -> {
        if (text.length() % 2 != 0 || !HEX.matcher(text).matches()) {
          throw new UnconvertibleValue("is not bytes in hexadecimal after \\x or 0x");
        }
        yield HexFormat.of().parseHex(text, 2, text.length());
      }
      case UUID -> {
        if (!UUID_TEXT.matcher(text).matches()) {
          throw new UnconvertibleValue("is not a UUID");
        }
        yield field.asText() ? text.toLowerCase(Locale.ROOT) : UUID.fromString(text);
      }
      case DATE, TIME, TIMESTAMP, ZONED_TIMESTAMP -> {
        Object moment = moment(field, text, literal ? ISO_DATES : dates);
        yield field.asText() ? spelled(moment) : moment;
      }
      case TEXT, JSON, OTHER -> cell;
    };
  }

  private static Object moment(Field field, String text, DateParser dates)
      throws UnconvertibleValue, AmbiguousValue {
    boolean timeOnly = field.kind() == ValueKind.TIME;
    ParsedTime moment;
    try {
      moment = timeOnly ? ParsedTime.at(LocalDate.EPOCH, text) : dates.read(text);
    } catch (DateTimeException outOfRange) {
      throw ParsedTime.impossible();
    }
    LocalDateTime local = moment.local();
    ZoneOffset offset = moment.offset();
    if (field.kind() == ValueKind.DATE) {
      if (!local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
        throw new UnconvertibleValue("has a time of day, which a date cannot hold");
      }
      return local.toLocalDate();
    }
    int digits = field.column().scale();
    if (digits >= 0
        && digits < 9
        && local.get(ChronoField.NANO_OF_SECOND) % (int) Math.pow(10, 9 - digits) != 0) {
      throw new UnconvertibleValue("keeps " + digits + " digits of a second, and would be rounded");
    }
    if (offset != null && field.kind() == ValueKind.ZONED_TIMESTAMP) {
      return local.atOffset(offset);
    }
    if (offset != null && offset.getTotalSeconds() != 0) {
      throw new UnconvertibleValue("has an offset from UTC, which its column cannot hold");
    }
    return timeOnly ? local.toLocalTime() : local;
  }

  private static String spelled(Object moment) {
    if (moment instanceof LocalDateTime both) {
      return SQL_TIMESTAMP.format(both);
    }
    return moment instanceof LocalTime time
        ? DateTimeFormatter.ISO_LOCAL_TIME.format(time)
        : moment.toString();
  }

  /** SQL cuts spaces off the end without a word. Any other excess is the database's to refuse. */
  private static String whole(String text, Column column) throws UnconvertibleValue {
    long size = column.size();
    if (size > 0
        && text.length() > size
        && text.endsWith(" ")
        && text.codePointCount(0, text.length()) > size) {
      throw new UnconvertibleValue(
          ErrorCode.TOO_LONG, "holds at most " + size + " characters, spaces at the end included");
    }
    return text;
  }

  private static @Nullable Boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> null;
    };
  }
}
