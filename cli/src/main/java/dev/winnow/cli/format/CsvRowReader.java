package dev.winnow.cli.format;

import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.file.Drafts;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.RowBuilder;
import dev.winnow.cli.file.TextLines;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowReader;
import dev.winnow.cli.loader.RowShape;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.Column;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV or TSV file. */
public final class CsvRowReader implements RowReader {
  private final TextLines lines;
  private final CsvRecords records;
  private final FileSettings settings;
  private final Drafts drafts;
  private final TargetTable table;
  private final CsvHeader header;
  private final RowShape shape;
  private long record;

  public CsvRowReader(
      TextLines lines, CsvStart start, TargetTable table, FileSettings settings, Drafts drafts) {
    this.lines = lines;
    this.settings = settings;
    this.drafts = drafts;
    this.table = table;
    for (int i = 0; i < start.titleLines(); i++) {
      lines.next();
    }
    this.records = new CsvRecords(lines, start.delimiter());
    CsvFields first = settings.header() ? nextFilled() : null;
    this.header =
        first == null
            ? CsvHeader.none(table)
            : CsvHeader.of(first, table, settings, drafts.place(records.line()));
    this.shape = table.shape(header.fields().stream().filter(Objects::nonNull).toList());
  }

  @Override
  public @Nullable InputRow next() {
    CsvFields cells = nextFilled();
    if (cells == null) {
      return null;
    }
    RowBuilder builder = drafts.start(table, shape, ++record, records.line());
    List<String> texts = cells.texts();
    boolean quotesTell = !(header.allQuoted() && cells.allQuoted());
    String problem = records.problem() == null ? problem(texts) : records.problem();
    if (problem != null) {
      builder.malformed(problem, records.raw());
    }
    int position = 0;
    for (int i = 0; i < header.fields().size() && i < texts.size(); i++) {
      Field field = header.fields().get(i);
      if (field != null) {
        String text = texts.get(i);
        if (header.padded() && i > 0 && !cells.quoted(i) && text.startsWith(" ")) {
          text = text.substring(1);
        }
        if (!isNull(field, text, quotesTell && cells.quoted(i))) {
          builder.set(position, text, false);
        }
        position++;
      }
    }
    for (Column key : table.keysToState()) {
      if (shape.position(key) >= 0) {
        builder.require(key);
      }
    }
    return builder.row(records.characters());
  }

  private @Nullable String problem(List<String> texts) {
    int width = header.fields().size();
    if (texts.size() != width) {
      return "the record has " + Terminal.counted(texts.size(), "field") + ", not " + width;
    }
    if (texts.equals(header.texts())) {
      return "the record repeats the header";
    }
    for (int i = 0; i < header.texts().size(); i++) {
      if (header.fields().get(i) == null
          && header.texts().get(i).isBlank()
          && !texts.get(i).isBlank()
          && !settings.skips("")) {
        return "field " + (i + 1) + " has a value and no heading (see --skip-column '')";
      }
      if (header.padded() && texts.get(i).startsWith(" \"")) {
        return "a space comes before an opening quote";
      }
    }
    return null;
  }

  private boolean isNull(Field field, String text, boolean quoted) {
    if (field.kind() != Field.Kind.TEXT) {
      String bare = Converter.bare(text);
      return bare.isEmpty() || settings.nulls().contains(bare);
    }
    return !quoted
        && (settings.nulls().isEmpty() ? text.isEmpty() : settings.nulls().contains(text));
  }

  private @Nullable CsvFields nextFilled() {
    CsvFields cells = records.next();
    while (cells != null && cells.blank() && records.problem() == null) {
      cells = records.next();
    }
    return cells;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
