package dev.winnow.cli.plan.journal;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.ledger.LedgerTables;
import dev.winnow.internal.ledger.OwnTable;
import dev.winnow.internal.wrapper.DirectConnection;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The journal's tables, in the format that docs/plans.md describes. */
public record JournalTables(OwnTable plans, OwnTable steps) {
  private static final String LINE =
      "path, label, digest, state, session_id, checkpoint_name, row_count, reject_count, started_at, millis, message";

  /** By names that outlast a task's change of schema. */
  public static JournalTables of(DirectConnection connection) throws DatabaseError {
    Dialect dialect = connection.dialect();
    String prefix = OwnTable.prefix(connection.backend(), dialect);
    return new JournalTables(
        new OwnTable(
            dialect,
            prefix + "plans",
            List.of("name <name> NOT NULL", "id <id> NOT NULL", "created_at <time> NOT NULL"),
            "PRIMARY KEY (name)"),
        new OwnTable(
            dialect,
            prefix + "plan_steps",
            List.of(
                "plan_id <id> NOT NULL",
                "run_number <number> NOT NULL",
                "ordinal <number> NOT NULL",
                "runner_id <id> NOT NULL",
                "path <name> NOT NULL",
                "label <text> NOT NULL",
                "digest <name> NOT NULL",
                "state <name> NOT NULL",
                "session_id <number> NOT NULL",
                "checkpoint_name <name>",
                "row_count <number> NOT NULL",
                "reject_count <number> NOT NULL",
                "started_at <time>",
                "millis <number> NOT NULL",
                "message <text>"),
            "PRIMARY KEY (plan_id, run_number, path)"));
  }

  /** The plan's id. It and the tables are made if they are missing. */
  public UUID open(Backend session, String name) throws DatabaseError {
    OwnTable.ensure(session, List.of(plans, steps));
    return LedgerTables.findOrAdd(session, plans, name);
  }

  /** The plan's id; null if it has never run. */
  public @Nullable UUID find(Backend session, String name) throws DatabaseError {
    return plans.exists(session) ? LedgerTables.find(session, plans, name) : null;
  }

  /** The plan's highest value in a column; 0 if it has none. */
  public long highest(Backend session, UUID plan, String column) throws DatabaseError {
    return OwnTable.number(
        session
            .select(steps.select("MAX(" + column + ")", "plan_id", plan.toString()))
            .get(0)
            .get(0));
  }

  /** The lines of a run by their paths, in the plan's order. */
  public Map<String, JournalLine> read(Backend session, UUID plan, long run) throws DatabaseError {
    Map<String, JournalLine> lines = new LinkedHashMap<>();
    Sql query =
        inRun(Sql.of("SELECT " + LINE + " FROM " + steps.name()), plan, run)
            .text(" ORDER BY ordinal");
    for (List<@Nullable Object> row : session.select(query)) {
      Object started = row.get(8);
      JournalLine line =
          new JournalLine(
              String.valueOf(row.get(0)),
              String.valueOf(row.get(1)),
              String.valueOf(row.get(2)),
              StepState.valueOf(String.valueOf(row.get(3))),
              OwnTable.number(row.get(4)),
              (String) row.get(5),
              new JournalLine.Outcome(
                  OwnTable.number(row.get(6)),
                  OwnTable.number(row.get(7)),
                  started == null ? null : LocalDateTime.parse(started.toString()),
                  OwnTable.number(row.get(9)),
                  (String) row.get(10)));
      lines.put(line.path(), line);
    }
    return lines;
  }

  void insert(Backend session, UUID plan, long run, String runner, Collection<JournalLine> lines)
      throws DatabaseError {
    long ordinal = 0;
    for (JournalLine line : lines) {
      JournalLine.Outcome outcome = line.outcome();
      session.execute(
          steps.insertRow(
              plan.toString(),
              run,
              ++ordinal,
              runner,
              line.path(),
              line.label(),
              line.digest(),
              line.state().name(),
              line.session(),
              line.checkpoint(),
              outcome.rows(),
              outcome.rejects(),
              outcome.started(),
              outcome.millis(),
              outcome.message()));
    }
  }

  /** Ends a statement with the condition for one run's lines. */
  static Sql inRun(Sql start, UUID plan, long run) {
    return start
        .text(" WHERE plan_id = ")
        .parameter(plan.toString())
        .text(" AND run_number = ")
        .parameter(run);
  }
}
