package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.convert.ValueFormat;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's columns, as the headings of one input name them. A heading's place counts from 1. */
public final class Columns {
  private final TargetTable table;
  private final Mapping.OfFile mapping;
  private final Map<Field, String> constants = new LinkedHashMap<>();

  /** Fails for a constant that its column cannot take. */
  public Columns(TargetTable table, Mapping all, String input) {
    this.table = table;
    this.mapping = all.of(table.table().target().schema(), table.name(), input);
    Predicate<String> isColumn =
        name ->
            table.fields().stream()
                .anyMatch(field -> TargetTable.loose(field.name()).equals(TargetTable.loose(name)));
    mapping
        .constants(isColumn)
        .forEach(
            (name, value) -> {
              Field field = table.field(name);
              if (field == null
                  || (!value.isEmpty() && !Converter.mayConvert(field, value, true))) {
                throw Failure.wrongUse(
                    "--set gives %s of %s a value that is not of its type. Write it as in 1234.5, true or 2024-12-31 13:45:00."
                        .formatted(name, table.name()));
              }
              constants.putIfAbsent(field, value);
            });
    table.fields().forEach(field -> format(field, ValueFormat.NONE));
  }

  /** Whether the heading names at least one column. */
  public boolean knows(String heading, int place) {
    return table.knows(mapping.renamed(heading, place));
  }

  /** The one column that it means; null if there is none. */
  public @Nullable Field field(String heading, int place) {
    return table.field(mapping.renamed(heading, place));
  }

  public boolean skips(String heading, int place) {
    if (!mapping.skips(heading, place)) {
      return false;
    }
    Field field = table.field(heading);
    if (field != null && field.column().filling() != Column.Filling.COMPUTED) {
      mapping.skipped(heading, place, table, field);
    }
    return true;
  }

  /** The columns of a file without a header. */
  public List<Field> positional() {
    return table.positional().stream().filter(field -> !constants.containsKey(field)).toList();
  }

  /** The text of each column that has the same in all rows. An empty one is NULL. */
  public Map<Field, String> constants() {
    return constants;
  }

  ValueFormat format(Field field, ValueFormat usual) {
    return mapping.format(field.name(), usual);
  }

  /**
   * Matches a header with the columns, and fails unless it fits.
   *
   * @param place the file and line, for messages
   * @return by cell; null where it is not loaded
   */
  List<@Nullable Field> match(List<String> headings, String place) {
    long known =
        IntStream.range(0, headings.size()).filter(i -> knows(headings.get(i), i + 1)).count();
    if (known == 0) {
      throw Failure.fatal(
          "%s: no header names a column of %s (%s). Check the table's name, or give --no-header, --delimiter or --encoding."
              .formatted(place, table.name(), table.columnNames()));
    }
    // A line that names few columns may be a row, whose values must stay out of logs.
    boolean mayBeRow = known * 2 < headings.size();
    List<@Nullable Field> fields = new ArrayList<>();
    Set<Field> skippedByName = new HashSet<>();
    for (String text : headings) {
      int at = fields.size() + 1;
      boolean unwanted = skips(text, at) || mapping.renamed(text, at).isBlank();
      Field field = unwanted ? null : field(text, at);
      String heading =
          mayBeRow && field == null ? "in field " + at : '"' + Terminal.shortened(text, 60) + '"';
      if (field == null && !unwanted) {
        throw Failure.fatal(
            "%s: the heading %s matches no one column of %s (%s). Correct it, name its column with --rename, or leave its values out with --skip-column."
                .formatted(place, heading, table.name(), table.columnNames()));
      }
      if (field != null && field.column().filling() == Column.Filling.COMPUTED) {
        throw Failure.fatal(
            place + ": the database computes " + heading + ". Leave it out with --skip-column.");
      }
      Field left = mapping.skipsByName(text) ? table.field(text) : null;
      if ((field != null && fields.contains(field)) || (left != null && !skippedByName.add(left))) {
        throw Failure.fatal(
            "%s: two headings name %s. Change one, or leave one out by its place, as in --skip-column '#%d'."
                .formatted(place, field == null ? text : field.name(), at));
      }
      if (constants.containsKey(field)) {
        throw Failure.fatal(
            place
                + ": the heading "
                + heading
                + " names a column that --set fills. Leave it out with --skip-column.");
      }
      fields.add(field);
    }
    return fields;
  }

  /** The columns of a file without a header, by cell. Places that are skipped come between them. */
  List<@Nullable Field> inOrder() {
    List<@Nullable Field> fields = new ArrayList<>();
    for (Field field : positional()) {
      while (mapping.skips("#", fields.size() + 1)) {
        fields.add(null);
      }
      fields.add(field);
    }
    while (mapping.skips("#", fields.size() + 1)) {
      fields.add(null);
    }
    return fields;
  }

  /** How many cells a file without a header has. */
  public int width() {
    return inOrder().size();
  }
}
