package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.StatementWork;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has the tables read anew when a routine has changed what their names mean, or how their rows are
 * checked. Its text does not show that, so the settings are asked for before the next rows.
 */
final class SettingsGuard implements Guard {
  private final Subject load;
  // Those under which the tables were read; null if they are not known.
  private @Nullable List<List<@Nullable String>> settings;
  private boolean tablesRead;
  private boolean inDoubt;
  // A local setting ends with its transaction, or with a rollback.
  private boolean mayRevert;

  SettingsGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void beforeTables() throws DatabaseError {
    String query = inDoubt && tablesRead ? load.context().dialect().catalogSettingsQuery() : null;
    if (query != null) {
      List<List<@Nullable String>> now = load.context().backend().query(query);
      if (!now.equals(settings)) {
        load.context().schema().invalidate();
      }
      settings = now;
    }
    inDoubt = false;
    tablesRead = true;
  }

  @Override
  public boolean followsReads() {
    return tablesRead && load.context().dialect().has(Trait.FUNCTIONS_CHANGE_NAMES);
  }

  @Override
  public void beforeRead(Command query) {
    if (!query.work().calls().isEmpty()
        && load.context().dialect().has(Trait.FUNCTIONS_CHANGE_NAMES)) {
      doubt();
    }
  }

  @Override
  public void beforeCommand(Command command) {
    beforeRead(command);
    if (command.has(SideEffect.SETS_BY_FUNCTION)
        || command.work().targets().contains(StatementWork.UNKNOWN)) {
      doubt();
    }
    if (command.has(SideEffect.CHANGES_SCHEMA)) {
      settings = null;
    }
  }

  @Override
  public void rolledBackTo(long position) {
    inDoubt |= mayRevert;
  }

  @Override
  public void transactionEnded(boolean committed) {
    inDoubt |= mayRevert;
    mayRevert = false;
  }

  private void doubt() {
    inDoubt = true;
    mayRevert = true;
  }
}
