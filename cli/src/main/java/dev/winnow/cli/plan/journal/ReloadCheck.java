package dev.winnow.cli.plan.journal;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.load.LoadOptions;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Work;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.ledger.LedgerAdmin;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.ScriptStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Refuses a restart that would load committed rows again for no better reason than a default
 * restart type. The rows are no obstacle if they are gone, or if a task removes them first.
 */
final class ReloadCheck {
  private static final Pattern SETS_SCHEMA =
      Pattern.compile("(?i)search_path|\\bset\\s+schema\\b|(^|;)\\s*use\\s");

  private final Plan plan;
  private final PlanHistory history;
  private final DirectConnection connection;
  private final Map<String, JournalLine> journal;
  private final RestartRules rules;
  private final Schema schema;
  private final Map<String, Step> steps = new LinkedHashMap<>();
  // If so, a task's table or checkpoint may be another than this connection sees by its name.
  private final boolean setsSchema;

  /** The history's connection must be outside any transaction. */
  ReloadCheck(Plan plan, PlanHistory history, Map<String, JournalLine> journal) {
    this.plan = plan;
    this.history = history;
    this.connection = history.connection();
    this.journal = journal;
    this.rules = RestartRules.of(plan.root(), journal);
    this.schema = connection.schema(DatabaseOptions.parse(Map.of()));
    plan.root().all().forEach(step -> steps.put(step.path(), step));
    this.setsSchema =
        steps.values().stream()
            .anyMatch(
                step ->
                    step.work() instanceof Work.Sql sql && SETS_SCHEMA.matcher(sql.text()).find());
  }

  void run() throws SQLException, DatabaseError {
    for (Step task : steps.values()) {
      Step cause = rules.startedOverBy(task);
      if (cause == null || cause.restartNamed() || Step.handlesError(task.path())) {
        continue;
      }
      // A replacement comes to the same when it is run again. An upsert adds its rows without a key
      // anew.
      if (task.work() instanceof Work.Load load
          && load.flags().mode() != LoadOptions.Mode.REPLACE
          && hasCommitted(task)) {
        if (load.fillsUnnamed()) {
          throw refusal(task, "its tables", cause);
        }
        List<ScriptStatement.ClearedTable> removals = removalsBefore(task);
        for (String name : load.tables()) {
          requireCleared(task, name, removals, cause);
        }
      } else if (task.work() instanceof Work.Sql sql && isDone(task)) {
        checkInserts(task, sql, cause);
      }
    }
  }

  /** SQL loads rows if it copies them from a table, or if its options declare a load. */
  private void checkInserts(Step task, Work.Sql sql, Step cause)
      throws SQLException, DatabaseError {
    boolean declared = DatabaseOptions.parse(sql.options()).declared();
    List<ScriptStatement.ClearedTable> removals = removalsBefore(task);
    for (ScriptStatement statement : connection.split(sql.text())) {
      removals.addAll(statement.clearedTables());
      String name =
          statement.appendedTable(declared).stream()
              .map(part -> part.quoted() ? '"' + part.text() + '"' : part.text())
              .collect(Collectors.joining("."));
      if (!name.isEmpty()) {
        requireCleared(task, name, removals, cause);
      }
    }
  }

  private void requireCleared(
      Step task, String name, List<ScriptStatement.ClearedTable> removals, Step cause)
      throws DatabaseError {
    if (!isCleared(name, task.work() instanceof Work.Sql, removals)) {
      throw refusal(task, name, cause);
    }
  }

  private boolean isDone(Step task) {
    JournalLine line = journal.get(task.path());
    return line != null && line.state() == StepState.DONE;
  }

  private boolean hasCommitted(Step task) throws DatabaseError {
    JournalLine line = journal.get(task.path());
    if (line == null || line.checkpoint() == null) {
      return false;
    }
    return line.state() == StepState.DONE
        || (setsSchema && line.state() != StepState.WAITING)
        || new LedgerAdmin(connection.backend(), connection.dialect())
            .checkpoints().stream()
                .anyMatch(stored -> stored.name().equals(line.checkpoint()) && stored.rows() > 0);
  }

  /** Those of the tasks that run in this restart, and end before this one begins. */
  private List<ScriptStatement.ClearedTable> removalsBefore(Step task) throws SQLException {
    List<ScriptStatement.ClearedTable> removals = new ArrayList<>();
    for (Step earlier : steps.values()) {
      if (earlier.path().equals(task.path())) {
        break;
      }
      if (earlier.work() instanceof Work.Sql sql
          && !Step.handlesError(earlier.path())
          && rules.course(earlier) != RestartRules.Course.KEEP
          && commonStep(earlier, task).kind() != Step.Kind.PARALLEL) {
        connection.split(sql.text()).forEach(each -> removals.addAll(each.clearedTables()));
      }
    }
    return removals;
  }

  private Step commonStep(Step one, Step other) {
    String path = one.path();
    while (!other.path().startsWith(path + ".")) {
      path = path.substring(0, path.lastIndexOf('.'));
    }
    return Objects.requireNonNull(steps.get(path));
  }

  private boolean isCleared(
      String name, boolean exactName, List<ScriptStatement.ClearedTable> removals)
      throws DatabaseError {
    List<String> parts = List.of(name.replaceAll("[\"`]", "").split("\\.", -1));
    if (isNamed(parts, removals)) {
      return true;
    }
    boolean quoted = name.contains("\"") || name.contains("`");
    Table table = schema.table(parts.stream().map(part -> new Identifier(part, quoted)).toList());
    boolean sameTable = !(setsSchema && parts.size() == 1);
    if (table == null) {
      // A load finds its table by a looser spelling, so only SQL's own name shows that it is gone.
      return sameTable && exactName;
    }
    return losesItsParents(table, removals, new HashSet<>()) || (sameTable && isEmpty(table));
  }

  private boolean isEmpty(Table table) {
    try {
      return !history.steps().seesRowsIn(connection.backend(), table.id());
    } catch (DatabaseError mayOnlyInsert) {
      return false;
    }
  }

  /** Whether a removal from a table above it cascades down to this one. */
  private boolean losesItsParents(
      Table table, List<ScriptStatement.ClearedTable> removals, Set<TableId> seen)
      throws DatabaseError {
    if (!seen.add(table.id()) || table.constraints().stream().anyMatch(Link::unenforced)) {
      return false;
    }
    for (TableFacts.ForeignKey key : table.facts().foreignKeys()) {
      List<ScriptStatement.ClearedTable> reaching =
          removals.stream().filter(removal -> key.cascades() || removal.cascades()).toList();
      Table parent = schema.table(key.parent());
      if (isNamed(List.of(key.parent().schema(), key.parent().name()), reaching)
          || (parent != null && losesItsParents(parent, reaching, seen))) {
        return true;
      }
    }
    return false;
  }

  private boolean isNamed(List<String> table, List<ScriptStatement.ClearedTable> removals)
      throws DatabaseError {
    String defaultSchema = connection.backend().defaultSchema();
    String sought = qualified(table, defaultSchema);
    return removals.stream()
        .anyMatch(removal -> qualified(removal.table(), defaultSchema).equalsIgnoreCase(sought));
  }

  private static String qualified(List<String> name, String defaultSchema) {
    int last = name.size() - 1;
    return (last == 0 ? defaultSchema : name.get(last - 1)) + "." + name.get(last);
  }

  private Failure refusal(Step task, String table, Step cause) {
    Step.Restart goesOn =
        cause.kind() == Step.Kind.PARALLEL
            ? Step.Restart.FAILED_CHILDREN
            : Step.Restart.FAILED_TASK;
    return Failure.fatal(
        "%s, line %d: '%s' has committed rows to %s, and would load them again, since '%s' starts over by default. Give that step 'restart: %s' to keep them, or 'restart: %s' to load them again. Or empty the table."
            .formatted(
                plan.file(),
                task.line(),
                task.name(),
                plan.variables().masked(table),
                cause.name(),
                goesOn.spelling,
                cause.restart().spelling));
  }
}
