package dev.winnow.cli.plan.journal;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.ledger.LedgerTables;
import dev.winnow.internal.ledger.OwnTable;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One plan's runs, in the journal's tables as docs/reference/tables.md describes them. */
public final class PlanHistory {
  static final String OF_RUN = "plan_id = ? AND run_number = ?";
  // What the path of a variable's row starts with. That of a step starts with a digit.
  private static final String VARIABLE = "v";
  private static final String LINE =
      "path, label, digest, state, session_id, checkpoint_name, row_count, reject_count, started_at, millis, message";

  private final DirectConnection connection;
  private final OwnTable plans;
  private final OwnTable steps;
  private final UUID plan;

  private PlanHistory(DirectConnection connection, OwnTable plans, OwnTable steps, UUID plan) {
    this.connection = connection;
    this.plans = plans;
    this.steps = steps;
    this.plan = plan;
  }

  /**
   * Finds a plan.
   *
   * @param create whether to make its entry, and the tables, if they are missing
   * @return null if it has none
   */
  public static @Nullable PlanHistory open(DirectConnection connection, String name, boolean create)
      throws DatabaseError {
    Backend session = connection.backend();
    Dialect dialect = connection.dialect();
    // The names outlast a task's change of schema.
    String prefix = OwnTable.prefix(session, dialect);
    OwnTable plans = LedgerTables.ofNames(dialect, prefix + "plans");
    OwnTable steps =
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
            "PRIMARY KEY (plan_id, run_number, path)");
    if (create) {
      OwnTable.ensure(session, List.of(plans, steps));
    }
    UUID id =
        create
            ? LedgerTables.findOrAdd(session, plans, name)
            : plans.exists(session) ? LedgerTables.find(session, plans, name) : null;
    return id == null ? null : new PlanHistory(connection, plans, steps, id);
  }

  /** Tries to take the plan's lock. */
  public PlanLock lock() throws SQLException, DatabaseError {
    return new PlanLock(connection.openAnother(), plans.name(), plan);
  }

  /** The number of the last run; 0 if there is none. */
  public long lastRun() throws DatabaseError {
    return highest("run_number");
  }

  /** The lines of a run by their paths, in the plan's order. */
  public Map<String, JournalLine> lines(long run) throws DatabaseError {
    return lines(connection.backend(), run);
  }

  DirectConnection connection() {
    return connection;
  }

  OwnTable steps() {
    return steps;
  }

  String planId() {
    return plan.toString();
  }

  /** The plan's highest value in a column; 0 if it has none. */
  long highest(String column) throws DatabaseError {
    return steps.aggregate(connection.backend(), "MAX(" + column + ")", "plan_id = ?", planId());
  }

  Map<String, JournalLine> lines(Backend session, long run) throws DatabaseError {
    Map<String, JournalLine> lines = rows(session, run);
    lines.keySet().removeIf(path -> path.startsWith(VARIABLE));
    return lines;
  }

  /** Those that the run has noted; none if 0.1.0 began it. */
  VariableDigests variables(long run) throws DatabaseError {
    return new VariableDigests(
        rows(connection.backend(), run).values().stream()
            .filter(row -> row.path().startsWith(VARIABLE))
            .collect(Collectors.toMap(JournalLine::label, JournalLine::digest)));
  }

  private Map<String, JournalLine> rows(Backend session, long run) throws DatabaseError {
    Map<String, JournalLine> lines = new LinkedHashMap<>();
    for (List<@Nullable Object> row :
        steps.select(session, LINE, OF_RUN + " ORDER BY ordinal", planId(), run)) {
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

  /** Puts these lines and variables in place of all that the run has. */
  void replace(long run, String runner, Collection<JournalLine> lines, VariableDigests variables)
      throws DatabaseError {
    List<JournalLine> rows = new ArrayList<>(lines);
    variables
        .byName()
        .forEach(
            (name, digest) ->
                rows.add(
                    new JournalLine(
                        VARIABLE + rows.size(),
                        name,
                        digest,
                        StepState.DONE,
                        0,
                        null,
                        JournalLine.Outcome.NONE)));
    Backend session = connection.backend();
    steps.delete(session, OF_RUN, planId(), run);
    long ordinal = 0;
    for (JournalLine line : rows) {
      JournalLine.Outcome outcome = line.outcome();
      steps.insertRow(
          session,
          planId(),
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
          outcome.message());
    }
  }
}
