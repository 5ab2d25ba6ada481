package dev.winnow.internal.guard;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.dialect.DatabaseTraits.KeyDelivery;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.Syntax;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Refuses to let the session's last generated key be read after a skipped row, on a database where
 * Winnow cannot reset it. It would be an earlier row's, and that row would get the children.
 */
final class LastKeyGuard implements Guard {
  private final Subject load;
  // The last row that was to get a key, if it was left out.
  private @Nullable SkippedRow skipped;

  LastKeyGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void beforeRows(TableRows rows) throws DatabaseError {
    for (int i = 0; skipped != null && rows.mayBeComputed() && i < rows.size(); i++) {
      Row row = rows.get(i).sent();
      for (int position = 0; row.computed() && position < row.width(); position++) {
        if (row.value(position) instanceof Row.Expression expression) {
          refuseIfRead(expression.sql(), row.insert().syntax());
        }
      }
    }
  }

  @Override
  public void rejected(Rejection rejection) {
    if (load.context().dialect().traits().keyDelivery() == KeyDelivery.STANDARD
        && rejection.kind() != RejectKind.ROLLED_BACK
        && getsKey(rejection.row())) {
      skipped = SkippedRow.of(rejection, load.context());
    }
  }

  @Override
  public void afterRows(TableRows rows) {
    TableRow last = rows.get(rows.size() - 1);
    if (skipped != null && last.position() > skipped.position() && getsKey(last)) {
      skipped = null;
    }
  }

  @Override
  public void beforeRead(Command query) throws DatabaseError {
    refuseIfRead(query.sql(), query.syntax());
  }

  @Override
  public void beforeCommand(Command command) throws DatabaseError {
    beforeRead(command);
    if (skipped != null
        && command.work().targets().contains(skipped.table().name().toUpperCase(Locale.ROOT))
        && new Cursor(command.sql(), command.syntax()).take("INSERT")) {
      skipped = null;
    }
  }

  @Override
  public void borrowingEnded() {
    skipped = null;
  }

  private boolean getsKey(TableRow row) {
    Column identity = row.table().identity();
    return identity != null
        && (row.learned().containsKey(identity)
            || load.context().generatedKeys().of(row).contains(identity));
  }

  private void refuseIfRead(String sql, Syntax syntax) throws DatabaseError {
    if (skipped == null) {
      return;
    }
    Mentions text = Mentions.outsideStrings(sql, syntax);
    if (text.hasSequence("IDENTITY", "(", ")")
        || text.hasAny("SCOPE_IDENTITY", "@@IDENTITY", "IDENT_CURRENT", "IDENTITY_VAL_LOCAL")) {
      throw DatabaseError.refused(
          "Winnow left out %s, so the session's last key is that of an earlier row. The statement that reads it was not run. Ask for the key with getGeneratedKeys()."
              .formatted(skipped.text()));
    }
  }
}
