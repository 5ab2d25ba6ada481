package dev.winnow.it.model;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A scenario's rows as files, and the order in which docs/reference/load.md says that they load:
 * the lookup table in a round of its own, and then table by table, parents first.
 *
 * <p>Where keys are generated, the rows are nested in their owners. A row that has no owner among
 * them is then left out, and a second link to a row whose key is not yet known is NULL.
 */
final class ScenarioFiles {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Scenario scenario;
  private final GeneratedSchema schema;
  private final SchemaTables tables;
  private final boolean nested;
  private final List<GeneratedRow> rows;

  ScenarioFiles(Scenario scenario, SchemaTables tables) {
    this.scenario = scenario;
    this.schema = scenario.schema();
    this.tables = tables;
    this.nested = schema.key() == GeneratedSchema.Key.GENERATED;
    List<GeneratedRow> all = scenario.calls().stream().flatMap(List::stream).toList();
    this.rows = nested ? all.stream().map(row -> withKnownKeys(row, all)).toList() : all;
  }

  /** Writes the files, and gives the command's {@code TABLE=FILE} arguments. */
  List<String> write(Path folder, boolean csv) throws IOException {
    List<String> arguments = new ArrayList<>();
    for (int table = 0; table < schema.tables(); table++) {
      if (!rowsOf(table).isEmpty() && !isNested(table)) {
        boolean flat = csv && !(nested && table == 0);
        Path file = folder.resolve("t" + table + (flat ? ".csv" : ".jsonl"));
        Files.write(file, flat ? csvLines(rowsOf(table)) : jsonLines(rowsOf(table)));
        arguments.add("t" + table + "=" + file);
      }
    }
    return arguments;
  }

  /** The calls that the command makes of the files, for {@link Model#ofFiles}. */
  Scenario asLoaded() {
    List<List<GeneratedRow>> calls = new ArrayList<>();
    if (!rowsOf(schema.lookup()).isEmpty()) {
      calls.addAll(List.of(rowsOf(schema.lookup()), List.of()));
    }
    for (int table = 0; table < schema.tables(); table++) {
      if (table != schema.lookup() && !inLoadOrder(table).isEmpty()) {
        calls.add(inLoadOrder(table));
      }
    }
    calls.add(List.of());
    ScenarioOptions options = scenario.options().withEndAtCommit().withLeaveAsRollback();
    return new Scenario(schema, options, scenario.stored(), calls, Scenario.Form.BATCH, false);
  }

  /** Whether a file states a generated key of a table that has lost a row. It may be a guess. */
  boolean statesShiftedKey(LoadOutcome outcome) {
    for (GeneratedRow row : rows) {
      for (int link = 1; nested && link < row.parents().size(); link++) {
        if (row.parents().get(link) != null
            && inLoadOrder(schema.links().get(row.table()).get(link)).stream()
                .anyMatch(parent -> outcome.leftOut(parent.serial()))) {
          return true;
        }
      }
    }
    return false;
  }

  private List<GeneratedRow> inLoadOrder(int table) {
    if (isNested(table)) {
      return inLoadOrder(owner(table)).stream()
          .flatMap(parent -> childrenOf(parent, table).stream())
          .toList();
    }
    List<GeneratedRow> ordered = new ArrayList<>();
    Set<GeneratedRow> visited = new HashSet<>();
    rowsOf(table).forEach(row -> addAfterItsParent(row, visited, ordered));
    return ordered;
  }

  /** In a table that links to itself, a row follows the first row with the key that it names. */
  private void addAfterItsParent(
      GeneratedRow row, Set<GeneratedRow> visited, List<GeneratedRow> ordered) {
    if (!visited.add(row)) {
      return;
    }
    int selfLink = schema.links().get(row.table()).indexOf(row.table());
    if (selfLink >= 0) {
      rowsOf(row.table()).stream()
          .filter(other -> Objects.equals(other.key(), row.parents().get(selfLink)))
          .findFirst()
          .ifPresent(parent -> addAfterItsParent(parent, visited, ordered));
    }
    ordered.add(row);
  }

  private GeneratedRow withKnownKeys(GeneratedRow row, List<GeneratedRow> all) {
    List<Integer> parents = new ArrayList<>(row.parents());
    for (int link = 1; link < parents.size(); link++) {
      Integer key = parents.get(link);
      if (all.stream()
          .anyMatch(
              other -> other.table() != schema.lookup() && Objects.equals(other.key(), key))) {
        parents.set(link, null);
      }
    }
    return new GeneratedRow(row.serial(), row.table(), row.key(), parents, row.other(), row.flaw());
  }

  private List<String> csvLines(List<GeneratedRow> ofTable) {
    String header = String.join(",", tables.valuesByColumn(ofTable.get(0)).keySet());
    return Stream.concat(Stream.of(header), ofTable.stream().map(this::csvLine)).toList();
  }

  private String csvLine(GeneratedRow row) {
    return tables.valuesByColumn(row).values().stream()
        .map(value -> Objects.toString(value, ""))
        .collect(Collectors.joining(","));
  }

  private List<String> jsonLines(List<GeneratedRow> ofTable) {
    return ofTable.stream().map(row -> JSON.valueToTree(jsonRecord(row)).toString()).toList();
  }

  private Map<String, Object> jsonRecord(GeneratedRow row) {
    Map<String, Object> fields = tables.valuesByColumn(row);
    if (nested && row.table() != schema.lookup()) {
      fields.keySet().removeAll(List.of("k", "f0"));
    }
    for (int table = 0; table < schema.tables(); table++) {
      if (isNested(table) && owner(table) == row.table()) {
        fields.put("t" + table, childrenOf(row, table).stream().map(this::jsonRecord).toList());
      }
    }
    return fields;
  }

  private List<GeneratedRow> childrenOf(GeneratedRow parent, int table) {
    return rowsOf(table).stream()
        .filter(row -> Objects.equals(parent.key(), row.parents().get(0)))
        .toList();
  }

  private List<GeneratedRow> rowsOf(int table) {
    return rows.stream().filter(row -> row.table() == table).toList();
  }

  private boolean isNested(int table) {
    return nested && table > 0 && table != schema.lookup();
  }

  private int owner(int table) {
    return schema.links().get(table).get(0);
  }
}
