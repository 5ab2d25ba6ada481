package dev.winnow.cli.load;

import dev.winnow.cli.command.Failure;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.LoadConnection;
import dev.winnow.internal.wrapper.SetupStatement;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An SQL file that runs before a load, in its session but through the vendor's driver alone.
 *
 * <p>It runs in the load's first transaction, as far as the database allows. So it has two parts:
 * the head, up to the last statement that commits, runs under auto-commit, and the tail shares the
 * fate of the first rows. The invariant: the head takes nothing from the stored rows.
 */
final class InitScript {
  private record Step(SetupStatement statement, long line) {}

  private final Path path;
  private final String text;
  private List<Step> head = List.of();
  private List<Step> tail = List.of();
  private @Nullable Step firstRemoval;
  private @Nullable String catalog;
  private @Nullable String schema;
  private long lastWriteOfHead;
  private boolean tailHasWritten;
  private boolean committed;

  InitScript(Path path) throws IOException {
    this.path = path;
    try {
      this.text = Files.readString(path).replaceFirst("^\\uFEFF", "");
    } catch (CharacterCodingException notUtf8) {
      throw Failure.fatal(path + " is not UTF-8. Save it so.");
    }
  }

  /**
   * Refuses a script that could lose rows, and runs its head.
   *
   * @param revocably true to refuse a script that a rollback would not take back whole
   */
  void begin(DirectConnection connection, Options options, boolean revocably) throws SQLException {
    List<Step> steps = steps(connection);
    int headSize = 0;
    for (int i = 0; i < steps.size(); i++) {
      SetupStatement statement = steps.get(i).statement();
      if (firstRemoval == null && statement.removesRows()) {
        firstRemoval = steps.get(i);
      }
      if (statement.commits() || (statement.pragma() && firstRemoval == null && !revocably)) {
        headSize = i + 1;
      }
    }
    if (revocably && headSize > 0) {
      throw Failure.wrongUse(
          "This database could not take %s back, and --dry-run stores nothing. Create the tables first, or try the load without --url."
              .formatted(path));
    }
    head = steps.subList(0, headSize);
    tail = steps.subList(headSize, steps.size());
    if (firstRemoval != null && head.contains(firstRemoval)) {
      throw wouldCommit(firstRemoval);
    }
    for (Step step : tail) {
      requireUndoable(step, options);
    }
    catalog = connection.jdbc().getCatalog();
    schema = connection.jdbc().getSchema();
    for (Step step : head) {
      // An earlier statement may have changed what its names mean.
      if (step.statement().removesRows()) {
        throw wouldCommit(step);
      }
      run(step, connection);
      lastWriteOfHead = step.statement().writes() ? step.line() : lastWriteOfHead;
    }
    if (tail.isEmpty()) {
      restoreDefaultSchema(connection.jdbc());
    }
  }

  /** Whether it deletes or overwrites stored rows; known once it has begun. */
  boolean removesRows() {
    return firstRemoval != null;
  }

  /** Runs its tail, in the load's open transaction. */
  void finish(LoadConnection connection) throws SQLException {
    if (firstRemoval != null && !connection.caughtUp()) {
      throw refusal(
          firstRemoval,
          "may remove rows that the checkpoint has loaded and would pass over. Leave --init out to go on, or start anew with 'winnow runs reset'.");
    }
    for (Step step : tail) {
      run(step, connection.direct());
      tailHasWritten |= step.statement().writes();
    }
    restoreDefaultSchema(connection.direct().jdbc());
  }

  /** The load's first transaction has committed. */
  void committed() {
    committed = true;
  }

  /** Says what stays of it once the load has rolled back; empty if it has changed nothing. */
  String outcome() {
    if (committed) {
      return lastWriteOfHead > 0 || tailHasWritten ? "What " + path + " did was committed." : "";
    }
    if (lastWriteOfHead == 0) {
      return tailHasWritten ? "What " + path + " did was rolled back." : "";
    }
    return "What %s did up to line %d was committed at once, and stays.%s"
        .formatted(path, lastWriteOfHead, tailHasWritten ? " The rest was rolled back." : "");
  }

  private List<Step> steps(DirectConnection connection) throws SQLException {
    List<Step> steps = new ArrayList<>();
    int counted = 0;
    int from = 0;
    long line = 1;
    for (SetupStatement statement : SetupStatement.split(text, connection)) {
      int start = text.indexOf(statement.sql(), from);
      line += text.substring(counted, start + 1).lines().count() - 1;
      counted = start;
      from = start + statement.sql().length();
      steps.add(new Step(statement, line));
    }
    return steps;
  }

  private void requireUndoable(Step step, Options options) throws SQLException {
    String rejects = options.rejectTable();
    boolean ownTables = rejects != null || options.run() != null || options.checkpoint() != null;
    boolean takesOwnTable = step.statement().dropsSchemas();
    for (TableFacts table : step.statement().tables()) {
      String name = table.id().name();
      if (table.engineWithoutRollback() != null) {
        throw refusal(
            step,
            "would remove rows from %s for good, as the %s engine cannot roll back. Run ALTER TABLE %s ENGINE=InnoDB."
                .formatted(name, table.engineWithoutRollback(), name));
      }
      takesOwnTable |=
          name.toLowerCase(Locale.ROOT).startsWith("winnow_")
              || name.equalsIgnoreCase(rejects)
              || (table.id().schema() + "." + name).equalsIgnoreCase(rejects);
    }
    // The load's second session would wait for ever for the locks of its first.
    if (ownTables && takesOwnTable) {
      throw refusal(
          step,
          "would lock a table that Winnow needs for rejectTable, checkpoint or run. Run it before the load.");
    }
  }

  private Failure wouldCommit(Step removal) {
    String cause =
        removal.statement().commits()
            ? "this database would commit it at once"
            : "line " + head.get(head.size() - 1).line() + " would commit it";
    return refusal(
        removal,
        "may remove stored rows, and %s, so a load that fails could not bring them back. Empty tables with DELETE FROM, after all definitions and any COMMIT, or run this statement before the load."
            .formatted(cause));
  }

  private Failure refusal(Step step, String causeAndRemedy) {
    return Failure.wrongUse(
        "%s, line %d: this statement %s".formatted(path, step.line(), causeAndRemedy));
  }

  private void run(Step step, DirectConnection connection) {
    try (Statement statement = connection.jdbc().createStatement()) {
      statement.execute(step.statement().sql());
    } catch (SQLException failure) {
      throw Failure.fatal(
          "%s, line %d: %s\nNo file was loaded. If the tables exist already, leave --init out."
              .formatted(
                  path, step.line(), Failure.firstLine(failure).replace("; SQL statement:", "")));
    }
  }

  /** Tables are named as the URL has it, though pg_dump's scripts empty the search path. */
  private void restoreDefaultSchema(Connection session) throws SQLException {
    if (catalog != null && !catalog.isEmpty() && !catalog.equals(session.getCatalog())) {
      session.setCatalog(catalog);
    }
    if (schema != null && !schema.equals(session.getSchema())) {
      session.setSchema(schema);
    }
  }
}
