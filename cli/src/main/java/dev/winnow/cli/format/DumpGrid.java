package dev.winnow.cli.format;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.file.Columns;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Grid;
import dev.winnow.cli.file.HeaderSearch;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.file.ListedRecords;
import dev.winnow.cli.file.Records;
import dev.winnow.cli.file.TextLines;
import dev.winnow.internal.dialect.ValueKind;
import dev.winnow.internal.sql.ValueText.Form;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A text dump: tabs between the cells, no quotes, and a backslash before what would be misread.
 * PostgreSQL's {@code COPY} and MySQL's {@code INTO OUTFILE} spell NULL as a backslash and an N,
 * and {@code mysql -B} as the word.
 */
final class DumpGrid implements Grid {
  private static final String ESCAPED = "bfnrtv0Z";
  private static final String MEANT = "\b\f\n\r\t\013\0\032";
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.?)", Pattern.DOTALL);

  private final InputBytes bytes;
  private final Charset encoding;
  private final String nullText;
  // Whether carriage returns end its lines, as the first one shows; otherwise they are text.
  private final boolean crLf;
  private final boolean crAlone;
  private final List<String> headings;

  /** Only {@code mysql -B} writes a header unasked, so in the others it must name the columns. */
  DumpGrid(InputBytes bytes, FileFormat format, FileSettings settings, @Nullable Columns columns)
      throws IOException {
    this.bytes = bytes;
    this.encoding = settings.encoding();
    this.nullText = format == FileFormat.MYSQL ? "NULL" : "\\N";
    try (TextLines lines = new TextLines(bytes, encoding)) {
      String first = Objects.requireNonNullElse(lines.next(), "");
      List<String> cells = List.of(TextLines.withoutEnd(first).split("\t", -1));
      boolean headed =
          columns == null
              ? !cells.contains(nullText)
                  && cells.stream().allMatch(cell -> cell.matches("\\p{L}.*"))
              : HeaderSearch.named(cells, columns) * 2 > cells.size();
      this.crLf = first.endsWith("\r\n");
      this.headings =
          settings.header() && (headed || format == FileFormat.MYSQL) ? cells : List.of();
      this.crAlone = !headings.isEmpty() && first.endsWith("\r");
    }
  }

  /**
   * Reads a whole file of tabs, to see whether it is a dump.
   *
   * @return null if it is not
   * @throws Failure if it may be one, and would be read differently then
   */
  static @Nullable FileFormat detect(
      InputBytes bytes, FileSettings settings, @Nullable Columns columns) throws IOException {
    long marked = 0;
    long word = 0;
    long escaped = 0;
    boolean foreign = false;
    boolean wordIsNoText = false;
    try (TextLines lines = new TextLines(bytes, settings.encoding())) {
      String[] first = null;
      for (String line = lines.next(); line != null; line = lines.next()) {
        if (first != null && line.indexOf('\\') < 0 && !line.contains("NULL")) {
          continue;
        }
        String[] cells = TextLines.withoutEnd(line).split("\t", -1);
        first = first == null ? cells : first;
        for (int i = 0; i < cells.length; i++) {
          if (cells[i].equals("\\N")) {
            marked = marked == 0 ? lines.number() : marked;
          } else if (cells[i].equals("NULL")) {
            Field field =
                columns == null || i >= first.length ? null : columns.field(first[i], i + 1);
            wordIsNoText |= field != null && field.kind() != ValueKind.TEXT;
            word = word == 0 ? lines.number() : word;
          }
          for (Matcher escape = ESCAPE.matcher(cells[i]);
              !cells[i].equals("\\N") && escape.find(); ) {
            escaped = escaped == 0 ? lines.number() : escaped;
            foreign |= !(ESCAPED + "\\").contains(escape.group(1)) && !cells[i].equals("\\.");
          }
        }
      }
    }
    if (!foreign && (marked > 0 || (word > 0 && (wordIsNoText || escaped > 0)))) {
      return marked > 0 ? FileFormat.COPY : FileFormat.MYSQL;
    }
    boolean nullsNamed = !settings.nulls().isEmpty();
    long doubt =
        marked > 0 && !nullsNamed
            ? marked
            : foreign ? 0 : escaped > 0 ? escaped : nullsNamed ? 0 : word;
    if (doubt > 0) {
      throw Failure.fatal(
          "%s, line %d: a backslash or the word NULL may be text, or the file may be a dump. Give --format tsv for text, mysql for a dump of mysql -B, or copy for one of COPY."
              .formatted(bytes.name(), doubt));
    }
    return null;
  }

  @Override
  public List<String> headings() {
    return headings;
  }

  @Override
  public long headerLine() {
    return headings.isEmpty() ? 0 : 1;
  }

  @Override
  public long maxRecords() throws IOException {
    return TextLines.count(bytes, encoding);
  }

  @Override
  public boolean atHand() {
    return bytes.atHand();
  }

  @Override
  public Records read(LongConsumer progress) throws IOException {
    Reading reading = new Reading(new TextLines(bytes, encoding, progress));
    if (!headings.isEmpty()) {
      reading.next();
    }
    return reading;
  }

  private final class Reading extends ListedRecords {
    private final TextLines lines;
    private String raw = "";
    private long line;
    private int width;

    Reading(TextLines lines) {
      this.lines = lines;
    }

    @Override
    protected boolean fill() {
      String text = record();
      // With one column, an empty line is an empty text.
      while (text != null && (text.equals("\\.") || (text.isEmpty() && width != 1))) {
        text = record();
      }
      if (text == null) {
        return false;
      }
      raw = text;
      StringBuilder cell = new StringBuilder();
      for (int at = 0, start = 0; at <= text.length(); at++) {
        char unit = at == text.length() ? '\t' : text.charAt(at);
        if (unit == '\t') {
          boolean isNull = at - start == nullText.length() && text.startsWith(nullText, start);
          add(isNull ? Form.NULL : Form.STRING, isNull ? "" : cell.toString());
          cell.setLength(0);
          start = at + 1;
        } else if (unit == '\\' && at + 1 < text.length()) {
          int known = ESCAPED.indexOf(text.charAt(++at));
          cell.append(known < 0 ? text.charAt(at) : MEANT.charAt(known));
        } else {
          cell.append(unit);
        }
      }
      width = width == 0 ? size() : width;
      return true;
    }

    /** MySQL leaves a carriage return as it is, and may put a backslash before a line feed. */
    private @Nullable String record() {
      String last = lines.next();
      if (last == null) {
        return null;
      }
      line = lines.number();
      StringBuilder text = new StringBuilder(last);
      while (((!crAlone && last.endsWith("\r")) || endsEscaped(last))
          && (last = lines.next()) != null) {
        if (text.append(last).length() > TextLines.MAX_RECORD_LENGTH) {
          throw Failure.fatal(
              "%s, line %d: the record is too long. Shorten or remove it."
                  .formatted(bytes.name(), line));
        }
      }
      return crLf || crAlone
          ? TextLines.withoutEnd(text.toString())
          : text.substring(0, text.length() - 1);
    }

    private boolean endsEscaped(String text) {
      int at = text.length() - 2;
      while (at >= 0 && text.charAt(at) == '\\') {
        at--;
      }
      return (text.length() - at) % 2 == 1;
    }

    @Override
    public String raw() {
      return raw;
    }

    @Override
    public long line() {
      return line;
    }

    @Override
    public void close() throws IOException {
      lines.close();
    }
  }
}
