package dev.winnow.cli.plan;

import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.PlanFile;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Work;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;

/** Finds SQL that would commit a task's work without the note of its end. */
final class SqlCheck {
  private SqlCheck() {}

  static void refuseTransactionControl(Plan plan, Syntax syntax) {
    for (Step task : plan.root().all().toList()) {
      if (task.work() instanceof Work.Sql sql && sql.inTransaction()) {
        for (String statement : Recogniser.split(sql.text(), syntax)) {
          if (Recogniser.recognise(statement, syntax, false) instanceof Recognised.Control control
              && control.savepoint() == null) {
            throw new PlanFile(plan.file())
                .mistake(
                    task.line(),
                    "a task is one transaction, which Winnow begins and commits. Remove BEGIN, COMMIT and ROLLBACK, or add 'transaction: false'.");
          }
        }
      }
    }
  }
}
