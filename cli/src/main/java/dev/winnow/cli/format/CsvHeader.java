package dev.winnow.cli.format;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.file.SkippedColumns;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What each cell of a CSV record is.
 *
 * @param fields by cell; null where it is not loaded
 * @param texts the header's own cells; empty without one
 * @param allQuoted whether its writer may quote every cell, so that quotes say nothing of NULL
 * @param padded whether a space follows each delimiter
 */
record CsvHeader(
    List<@Nullable Field> fields, List<String> texts, boolean allQuoted, boolean padded) {
  static CsvHeader none(TargetTable table) {
    return new CsvHeader(new ArrayList<>(table.positional()), List.of(), true, false);
  }

  /**
   * Matches headings with columns.
   *
   * @param place the file and line, for messages
   */
  static CsvHeader of(CsvFields header, TargetTable table, SkippedColumns skipped, String place) {
    List<String> texts = List.copyOf(header.texts());
    if (texts.stream().noneMatch(table::knows)) {
      throw Failure.fatal(
          "%s: no header names a column of %s (%s). Check the table's name, or give --no-header, --delimiter or --encoding."
              .formatted(place, table.name(), table.columnNames()));
    }
    // A line that names few columns may be a row, whose values must stay out of logs.
    boolean mayBeRow = texts.stream().filter(table::knows).count() * 2 < texts.size();
    List<@Nullable Field> fields = new ArrayList<>();
    for (String text : texts) {
      boolean unwanted = text.isBlank() || skipped.skips(table, text);
      Field field = unwanted ? null : table.field(text);
      String heading =
          mayBeRow && field == null
              ? "in field " + (fields.size() + 1)
              : '"' + Terminal.shortened(text, 60) + '"';
      if (field == null && !unwanted) {
        throw Failure.fatal(
            "%s: the heading %s matches no one column of %s (%s). Correct it, or leave its values out with --skip-column."
                .formatted(place, heading, table.name(), table.columnNames()));
      }
      if (field != null && field.column().filling() == Column.Filling.COMPUTED) {
        throw Failure.fatal(
            place + ": the database computes " + heading + ". Leave it out with --skip-column.");
      }
      if (field != null && fields.contains(field)) {
        throw Failure.fatal(place + ": two headings name " + field.name() + ". Change one.");
      }
      fields.add(field);
    }
    for (Field field : table.required()) {
      if (!fields.contains(field)) {
        throw Failure.fatal(
            "%s: the header lacks %s, which every row of %s needs. Add it, or give it a default."
                .formatted(place, field.name(), table.name()));
      }
    }
    boolean padded =
        texts.size() > 1 && texts.stream().skip(1).allMatch(text -> text.startsWith(" "));
    return new CsvHeader(fields, texts, header.allQuoted(), padded);
  }
}
