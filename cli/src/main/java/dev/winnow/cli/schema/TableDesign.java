package dev.winnow.cli.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.ColumnType;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Grid;
import dev.winnow.cli.file.Input;
import dev.winnow.cli.file.Mapping;
import dev.winnow.cli.file.Records;
import dev.winnow.cli.input.NamedInput;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.DatabaseError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table that is yet to be made, for one or several inputs. Its names are in lower case. */
final class TableDesign implements AutoCloseable {
  private static final int MAX_NAME_BYTES = 63;

  /** One column. Its type is its input's own, or else what its values show. */
  static final class Part {
    final String name;
    final ColumnProfile values;
    final KeyProfile keys;
    @Nullable ColumnType declared;
    boolean required;
    boolean identity;

    Part(String name, ColumnProfile values, KeyProfile keys) {
      this.name = name;
      this.values = values;
      this.keys = keys;
    }

    ColumnType type() {
      return declared != null ? declared : values.choose().type();
    }
  }

  /**
   * A key or a link.
   *
   * @param parent null for a key
   * @param suggested whether it is only likely
   */
  record Constraint(
      List<String> columns,
      boolean primary,
      @Nullable TableDesign parent,
      List<String> parentColumns,
      boolean suggested) {
    static Constraint key(List<String> columns, boolean primary, boolean suggested) {
      return new Constraint(columns, primary, null, List.of(), suggested);
    }
  }

  final String schema;
  final String name;
  final Map<String, Part> columns = new LinkedHashMap<>();
  final List<Constraint> constraints = new ArrayList<>();
  // Another database's tables that fill it, each with the column that a heading of its stands for.
  final Map<NamedInput, Map<String, String>> sources = new LinkedHashMap<>();
  private final FileSettings settings;
  private final Mapping mapping;

  /** The name may have a schema's before it. */
  TableDesign(String qualified, FileSettings settings, Mapping mapping) {
    int dot = qualified.lastIndexOf('.');
    this.schema = NamedInput.plain(qualified.substring(0, Math.max(0, dot)));
    this.name = qualified.substring(dot + 1).toLowerCase(Locale.ROOT);
    this.settings = settings;
    this.mapping = mapping;
    if (name.isEmpty()
        || !name.equals(NamedInput.plain(name))
        || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      throw Failure.wrongUse(
          "A new table cannot be called '%s'. Give its input a name of at most 63 letters, digits and underscores, as in claims=FILE."
              .formatted(Terminal.shortened(qualified, 100)));
    }
  }

  /** Reads an input whole, unless it declares its types. */
  void add(NamedInput named, Consumer<String> notes) throws IOException, DatabaseError {
    Input input = named.input();
    Mapping.OfFile rules = mapping.of(schema, name, input.name());
    Grid grid = input.grid(settings, null, notes);
    List<String> headings = grid.headings();
    List<@Nullable Part> parts = new ArrayList<>();
    Map<String, String> byHeading = new HashMap<>();
    for (int i = 0; i < (headings.isEmpty() ? width(grid) : headings.size()); i++) {
      String heading = headings.isEmpty() ? "column_" + (i + 1) : headings.get(i);
      String wanted = rules.renamed(heading, i + 1);
      Part part =
          rules.skips(heading, i + 1) || wanted.isBlank()
              ? null
              : part(wanted, rules, input.name() + ", field " + (i + 1));
      if (part != null && parts.contains(part)) {
        throw Failure.fatal(
            "%s: two headings would both be the column %s. Name one with --rename '#%d=NAME', or leave it out with --skip-column."
                .formatted(input.name(), part.name, i + 1));
      }
      if (part != null && !grid.types().isEmpty()) {
        part.declared = part.declared == null ? grid.types().get(i) : part.declared;
        byHeading.put(heading, part.name);
      }
      parts.add(part);
    }
    rules
        .constants(column -> !column.contains(".") && !column.contains(":"))
        .forEach(
            (column, value) ->
                part(column, rules, "--set").values.add(value, Records.Form.LITERAL));
    if (columns.isEmpty()) {
      throw Failure.fatal(input.name() + " has no column from which a table could be made.");
    }
    if (named.keys() != null) {
      sources.put(named, byHeading);
    } else {
      read(grid, parts);
    }
  }

  /** The table's name without a plural's ending, and without underscores. */
  String stem() {
    return TargetTable.letters(name).replaceFirst("(?<=...)(ies|(?<=s|x|ch|sh)es|s)$", "");
  }

  /** Whether a column is called as this table's key often is. */
  boolean namesKey(String column) {
    return TargetTable.letters(column)
        .matches(
            "(" + Pattern.quote(stem()) + "(y|e|s)?)?(id|key|code|no|number|ref|reference|uuid)");
  }

  /** Null if it has none. */
  @Nullable Constraint primaryKey() {
    return constraints.stream().filter(Constraint::primary).findFirst().orElse(null);
  }

  Part column(String column) {
    return Objects.requireNonNull(columns.get(column));
  }

  @Override
  public void close() {
    columns.values().forEach(part -> part.keys.close());
  }

  private static int width(Grid grid) throws IOException {
    try (Records records = grid.read(bytes -> {})) {
      return records.next() ? records.size() : 0;
    }
  }

  private void read(Grid grid, List<@Nullable Part> parts) throws IOException, DatabaseError {
    try (Records records = grid.read(bytes -> {})) {
      while (records.next()) {
        // A malformed record's values may lie in the wrong columns.
        for (int i = 0;
            records.problem() == null && records.size() == parts.size() && i < parts.size();
            i++) {
          Part part = parts.get(i);
          String text = part == null ? null : part.values.add(records.text(i), records.form(i));
          if (part != null && text != null) {
            part.keys.add(text);
          }
        }
      }
    }
  }

  private Part part(String heading, Mapping.OfFile rules, String place) {
    String column = NamedInput.plain(heading);
    if (column.isEmpty() || column.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      throw Failure.fatal(
          place
              + ": a column's name needs 1 to 63 letters or digits. Give it one with --rename, or leave it out with --skip-column.");
    }
    for (Part part : columns.values()) {
      if (TargetTable.letters(part.name).equals(TargetTable.letters(column))) {
        return part;
      }
    }
    boolean mayBeKey = columns.isEmpty() || namesKey(column);
    Part part =
        new Part(
            column,
            new ColumnProfile(settings, rules.format(column, settings.format())),
            new KeyProfile(mayBeKey));
    columns.put(column, part);
    return part;
  }
}
