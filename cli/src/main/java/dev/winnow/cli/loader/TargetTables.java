package dev.winnow.cli.loader;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.Field;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds tables. No name reaches SQL but in the catalog's own spelling. */
public final class TargetTables {
  private interface Lookup {
    @Nullable Table find() throws DatabaseError;
  }

  private final DirectConnection connection;
  private final Schema schema;
  private final Options options;
  private final Map<TableId, TargetTable> found = new HashMap<>();
  private final Map<List<Object>, TargetTable> nested = new HashMap<>();

  private Consumer<TargetTable> listener = table -> {};

  public TargetTables(DirectConnection connection, Schema schema, Options options) {
    this.connection = connection;
    this.schema = schema;
    this.options = options;
  }

  /**
   * The table that a name means; null if this user sees none.
   *
   * @param parts the table's name, perhaps after its schema's
   * @param quoted whether to try them as they are spelled before the database folds them, or after
   */
  public @Nullable TargetTable find(List<String> parts, boolean quoted) {
    if (parts.stream().anyMatch(part -> part.isEmpty() || !Terminal.printable(part).equals(part))) {
      return null;
    }
    TargetTable table = read(() -> schema.table(identifiers(parts, quoted)));
    return table != null ? table : read(() -> schema.table(identifiers(parts, !quoted)));
  }

  /** Hears of each table before any of its rows is read. */
  public void whenFound(Consumer<TargetTable> listener) {
    this.listener = listener;
  }

  /**
   * The table that the user means, as {@code table} or {@code schema.table}; null if there is none.
   */
  public @Nullable TargetTable find(String name) {
    List<String> parts = List.of(name.replaceAll("[\"`]", "").split("\\.", -1));
    TargetTable table =
        parts.size() > 2 ? null : find(parts, name.contains("\"") || name.contains("`"));
    // The dot or the quote may be part of the name.
    return table != null || parts.equals(List.of(name))
        ? table
        : find(List.of(name.replaceFirst("(?s)^\"(.*)\"$", "$1")), true);
  }

  /** The first of these that is there. */
  public @Nullable TargetTable anyOf(List<String> names) {
    return names.stream().map(this::find).filter(Objects::nonNull).findFirst().orElse(null);
  }

  /** The same, but it must be there. */
  public TargetTable named(String name) {
    TargetTable table = find(name);
    if (table == null) {
      throw missing(name);
    }
    return requireTolerant(table, Failure::wrongUse);
  }

  public static Failure missing(String name) {
    return Failure.fatal(
        "This user sees no table %s. Check its name and the URL, or create it with --create or --init."
            .formatted(Terminal.shortened(name, 200)));
  }

  /** Refuses a table whose bad rows the driver would not leave out. */
  public <E extends Exception> TargetTable requireTolerant(
      TargetTable table, Function<String, E> refusal) throws E {
    if (!options.tables().includes(table.table().target().schema(), table.name())) {
      throw refusal.apply(
          table.name() + " is a strict table. See the options tables and excludeTables.");
    }
    return table;
  }

  /** The child table that a record's key names, in full or by its end; null if none. */
  public @Nullable TargetTable nestedIn(TargetTable parent, String key) {
    return nested.computeIfAbsent(List.of(parent, key), same -> findNested(parent, key));
  }

  /** The rows that were written to a table and not dropped. */
  public long written(TableId id) {
    TargetTable table = found.get(id);
    return table == null ? 0 : table.written();
  }

  private @Nullable TargetTable findNested(TargetTable parent, String key) {
    List<TableId> children =
        parent.table().incoming().stream().map(link -> link.child().table()).distinct().toList();
    String wanted = TargetTable.loose(key);
    List<TableId> exact =
        children.stream().filter(id -> TargetTable.loose(id.name()).equals(wanted)).toList();
    List<TableId> fitting =
        exact.isEmpty()
            ? children.stream().filter(id -> endsWith(id.name(), wanted)).toList()
            : exact;
    TargetTable child = fitting.size() == 1 ? read(() -> schema.table(fitting.get(0))) : null;
    return child == null ? null : requireTolerant(child, Failure::wrongUse);
  }

  private static boolean endsWith(String table, String wanted) {
    int gap = table.indexOf('_');
    String rest = table.substring(gap + 1);
    return gap >= 0 && (TargetTable.loose(rest).equals(wanted) || endsWith(rest, wanted));
  }

  private static List<Identifier> identifiers(List<String> parts, boolean quoted) {
    return parts.stream().map(part -> new Identifier(part, quoted)).toList();
  }

  private @Nullable TargetTable read(Lookup lookup) {
    try {
      Table table = lookup.find();
      if (table != null && !found.containsKey(table.target())) {
        found.put(
            table.target(),
            new TargetTable(
                table,
                Field.of(table, connection),
                connection.dialect(),
                new Collations(connection)));
        listener.accept(Objects.requireNonNull(found.get(table.target())));
      }
      return table == null ? null : found.get(table.target());
    } catch (SQLException | DatabaseError failure) {
      throw Failure.of(failure);
    }
  }
}
