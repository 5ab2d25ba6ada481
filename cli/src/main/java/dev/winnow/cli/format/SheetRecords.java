package dev.winnow.cli.format;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.file.ListedRecords;
import dev.winnow.internal.sql.ValueText.Form;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** One reading of a sheet. A cell gives its value, and a formula its stored result. */
final class SheetRecords extends ListedRecords {
  // A spreadsheet shows 15 digits. Any others in the file are the noise of binary fractions.
  private static final MathContext SHOWN = new MathContext(15);
  private static final BigDecimal TOO_LONG = BigDecimal.TEN.pow(15);
  private static final BigDecimal LAST_DAY = BigDecimal.valueOf(2_958_466);
  private static final BigDecimal MILLIS_OF_A_DAY = BigDecimal.valueOf(86_400_000);
  // Excel counts a 29 February in 1900.
  private static final int MISSING_DAY = 60;
  private static final int MAX_SCALE = 400;
  private static final Pattern ERROR = Pattern.compile("#[A-Z/0_]+[!?]|#N/A");
  private static final Pattern NOT_OF_THE_FORMAT =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|;.*");

  /** What a number's format makes of it. */
  private enum Shown {
    NUMBER,
    PADDED,
    DATE,
    TIME,
    DURATION
  }

  private final ReadableWorkbook book;
  private final String name;
  private final Stream<Row> stream;
  private final Iterator<Row> rows;
  private final Map<String, Shown> formats = new HashMap<>();
  private long line;
  private long passedOver;
  private int width;

  SheetRecords(ReadableWorkbook book, String sheet, String name) throws IOException {
    this.book = book;
    this.name = name;
    this.stream = book.findSheet(sheet).orElseThrow().openStream();
    this.rows = stream.iterator();
  }

  /** Passes over the rows up to this one, and gives the others at least so many cells. */
  SheetRecords after(long header, int cells) {
    passedOver = header;
    width = cells;
    return this;
  }

  @Override
  protected boolean fill() {
    try {
      while (rows.hasNext()) {
        Row row = rows.next();
        line = row.getRowNum();
        int filled = row.getCellCount();
        while (filled > 0 && isEmpty(row.getCell(filled - 1))) {
          filled--;
        }
        if (filled > 0 && line > passedOver) {
          for (int i = 0; i < Math.max(filled, width); i++) {
            add(i < row.getCellCount() ? row.getCell(i) : null);
          }
          return true;
        }
      }
      return false;
    } catch (RuntimeException broken) {
      // Not with the reader's message, which may quote a cell.
      throw Failure.fatal(
          "%s is damaged after row %d. Open it in a spreadsheet and save it again, or fetch it again."
              .formatted(name, line));
    }
  }

  private static boolean isEmpty(@Nullable Cell cell) {
    return cell == null
        || cell.getType() == CellType.EMPTY
        || (cell.getValue() instanceof String text && text.isBlank());
  }

  private void add(@Nullable Cell cell) {
    Object value = cell == null ? null : cell.getValue();
    if (cell == null || cell.getType() == CellType.EMPTY) {
      add(Form.NULL, "");
    } else if (value instanceof BigDecimal number) {
      addNumber(number, cell);
    } else if (value instanceof Boolean truth) {
      add(Form.LITERAL, truth.toString());
    } else if (value instanceof String text
        && (cell.getType() == CellType.STRING || !ERROR.matcher(text).matches())) {
      add(Form.BARE, text);
    } else {
      add(Form.ERROR, Objects.toString(cell.getRawValue(), ""));
    }
  }

  private void addNumber(BigDecimal stored, Cell cell) {
    if (Math.abs((long) stored.scale()) > MAX_SCALE) {
      add(Form.ERROR, stored.toString());
      return;
    }
    String format = Objects.toString(cell.getDataFormatString(), "");
    int id = Objects.requireNonNullElse(cell.getDataFormatId(), 0);
    Shown shown = formats.computeIfAbsent(id + " " + format, same -> shown(id, format));
    BigDecimal number = stored.round(SHOWN).stripTrailingZeros();
    if (shown == Shown.DATE || shown == Shown.TIME || shown == Shown.DURATION) {
      addMoment(stored, shown);
    } else if (stored.abs().compareTo(TOO_LONG) >= 0) {
      // Other programs than spreadsheets may write all the digits.
      boolean whole = stored.scale() == 0 && stored.compareTo(number) != 0;
      add(whole ? Form.LITERAL : Form.ROUNDED, (whole ? stored : number).toPlainString());
    } else if (shown == Shown.PADDED && number.scale() <= 0 && number.signum() >= 0) {
      String digits = number.toPlainString();
      add(Form.LITERAL, "0".repeat(Math.max(0, format.length() - digits.length())) + digits);
    } else {
      add(Form.LITERAL, number.toPlainString());
    }
  }

  private void addMoment(BigDecimal days, Shown shown) {
    if (days.signum() < 0 || days.compareTo(LAST_DAY) >= 0) {
      add(Form.ERROR, days.toPlainString());
      return;
    }
    Duration since =
        Duration.ofMillis(
            days.multiply(MILLIS_OF_A_DAY).setScale(0, RoundingMode.HALF_UP).longValue());
    LocalTime time = LocalTime.MIDNIGHT.plus(since);
    String clock = DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    if (shown == Shown.DURATION
        || (since.toDays() == 0 && (shown == Shown.TIME || !book.isDate1904()))) {
      add(Form.LITERAL, since.toDays() == 0 ? clock : since.toHours() + clock.substring(2));
      return;
    }
    LocalDate first =
        book.isDate1904()
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, since.toDays() < MISSING_DAY ? 31 : 30);
    add(
        Form.LITERAL,
        first.plusDays(since.toDays()) + (time.equals(LocalTime.MIDNIGHT) ? "" : " " + clock));
  }

  /** The formats that are built in have a number alone. Those from 27 on are of East Asia. */
  private static Shown shown(int id, String format) {
    String letters = NOT_OF_THE_FORMAT.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
    if (id == 46 || letters.contains("[")) {
      return Shown.DURATION;
    }
    if ((id >= 18 && id <= 21)
        || id == 45
        || id == 47
        || (letters.matches(".*[hs].*") && !letters.matches(".*[dy].*"))) {
      return Shown.TIME;
    }
    if ((id >= 14 && id <= 22)
        || (id >= 27 && id <= 36)
        || (id >= 50 && id <= 58)
        || letters.matches(".*[dmy].*")) {
      return Shown.DATE;
    }
    return format.matches("00+") ? Shown.PADDED : Shown.NUMBER;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public void close() throws IOException {
    try (book) {
      stream.close();
    }
  }
}
