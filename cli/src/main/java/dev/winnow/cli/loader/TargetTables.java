package dev.winnow.cli.loader;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.Field;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.wrapper.Loading;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds tables. No name reaches SQL but in the catalog's own spelling. */
public final class TargetTables {
  private final Loading driver;
  private final Options options;
  private final Map<TableId, TargetTable> found = new HashMap<>();
  private final Map<List<Object>, TargetTable> nested = new HashMap<>();

  public TargetTables(Loading driver, Options options) {
    this.driver = driver;
    this.options = options;
  }

  /** The table that the user means, as {@code table} or {@code schema.table}. */
  public TargetTable named(String name) throws SQLException, DatabaseError {
    List<String> parts = List.of(name.replaceAll("[\"`]", "").split("\\.", -1));
    boolean quoted = name.contains("\"") || name.contains("`");
    if (parts.size() <= 2 && !parts.contains("") && Terminal.printable(name).equals(name)) {
      // As SQL would read the name, and else the other way.
      for (boolean exactly : new boolean[] {quoted, !quoted}) {
        Table table =
            driver
                .schema()
                .table(parts.stream().map(part -> new Identifier(part, exactly)).toList());
        if (table != null) {
          return of(table);
        }
      }
    }
    throw Failure.fatal(
        "This user sees no table "
            + Terminal.shortened(name, 200)
            + ". Check its name and the URL, or create it with --init.");
  }

  /** The child table that a key of a JSON object names, in full or by its end; null if none. */
  public @Nullable TargetTable nestedIn(TargetTable parent, String key)
      throws SQLException, DatabaseError {
    TargetTable known = nested.get(List.of(parent, key));
    if (known != null) {
      return known;
    }
    List<TableId> children =
        parent.table().incoming().stream().map(link -> link.child().table()).distinct().toList();
    String wanted = TargetTable.loose(key);
    List<TableId> fitting =
        children.stream().filter(id -> TargetTable.loose(id.name()).equals(wanted)).toList();
    if (fitting.isEmpty()) {
      fitting = children.stream().filter(id -> endsWith(id.name(), wanted)).toList();
    }
    Table table = fitting.size() == 1 ? driver.schema().table(fitting.get(0)) : null;
    if (table == null) {
      return null;
    }
    TargetTable child = of(table);
    nested.put(List.of(parent, key), child);
    return child;
  }

  private static boolean endsWith(String table, String wanted) {
    int gap = table.indexOf('_');
    String rest = table.substring(gap + 1);
    return gap >= 0 && (TargetTable.loose(rest).equals(wanted) || endsWith(rest, wanted));
  }

  private TargetTable of(Table table) throws SQLException {
    TableId id = table.id();
    if (!options.tables().includes(id.schema(), id.name())) {
      throw Failure.wrongUse(
          id.name() + " is a strict table. See the options tables and excludeTables.");
    }
    TargetTable known = found.get(id);
    if (known == null) {
      known = new TargetTable(table, Field.of(table, driver.dialect(), driver.vendor()));
      found.put(id, known);
    }
    return known;
  }
}
