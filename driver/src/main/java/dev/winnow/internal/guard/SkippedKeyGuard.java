package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.engine.AbsentRows;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.engine.UserFunctions;
import dev.winnow.internal.ledger.RunKeys;
import dev.winnow.internal.options.TolerantTables;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.skipped.EntityUpdate;
import dev.winnow.internal.skipped.WatchedRows;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.StatementWork;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a skipped key from reaching a stored row by any other write than a load. No WHERE is read:
 * the rows that have or point to such a key are locked and read before the write, and must be the
 * same at commit. It also tells the keys when calls and transactions begin and end.
 */
public final class SkippedKeyGuard implements Guard {
  private final Guard.Subject load;
  private @Nullable WatchedRows watched;
  // The run that the open transaction's rows were loaded under, perhaps in a scope that has ended.
  private @Nullable RunKeys run;
  private String lastSql = "";
  private @Nullable Mentions lastMentions;
  private final Set<String> builtIn = new HashSet<>();
  private final Map<TableId, Boolean> triggered = new HashMap<>();

  SkippedKeyGuard(Guard.Subject load) {
    this.load = load;
  }

  /** Whether writes are watched just now. */
  public boolean active() {
    return !load.context().options().allowsDependentWrites() && load.context().skippedKeys().any();
  }

  /** Whether the command may have to be undone, and so must not commit by itself. */
  public boolean needsTransaction(Command command) throws DatabaseError {
    return !command.has(SideEffect.COMMITS) && !watches(command).isEmpty();
  }

  @Override
  public void beforeRows(TableRows rows) throws DatabaseError {
    LoadContext context = load.context();
    boolean linked = false;
    for (TableRun run : TableRun.of(rows)) {
      Table table = rows.get(run.from()).table();
      watched().beforeLoadOf(table.id());
      context.skippedKeys().loading(table, load::login);
      linked |= table.pointedTo() || !table.links().isEmpty();
    }
    if (linked && context.runKeys() != null) {
      run = context.runKeys();
      context.skippedKeys().readRun(run);
    }
  }

  @Override
  public void afterRows(TableRows rows) throws DatabaseError {
    // Without children, only this borrowing's other writes need to know, so many calls share a
    // query.
    if (load.context().skippedRows().parentsWait()) {
      compare();
    }
    load.context().skippedKeys().share(load::login);
  }

  @Override
  public void beforeCommand(Command command) throws DatabaseError {
    if (command.has(SideEffect.CHANGES_SCHEMA)) {
      builtIn.clear();
      triggered.clear();
    }
    checkUpdate(command, at -> null);
    check(command, command.has(SideEffect.COMMITS));
  }

  /** Refuses the update of an entity whose row was left out. */
  public void checkUpdate(Command command, IntFunction<@Nullable Object> parameters)
      throws DatabaseError {
    if (active() && EntityUpdate.mayBe(command.sql()) && load.mayBeHibernate()) {
      compare();
      LoadContext context = load.context();
      EntityUpdate.refuseIfSkipped(
          command.sql(), command.syntax(), parameters, context.schema(), context.skippedKeys());
    }
  }

  /** Comes before a text that may commit at a point that Winnow cannot see. */
  public void beforeUntraceable(Command command) throws DatabaseError {
    for (String sql :
        active() ? Recogniser.split(command.sql(), command.syntax()) : List.<String>of()) {
      check(
          Command.of(
              sql, Recogniser.recognise(sql, command.syntax(), false), load.context().dialect()),
          true);
    }
    verify();
  }

  /** Comes when a routine has committed the transaction, too late for anything but an error. */
  public void afterUnseenCommit() throws DatabaseError {
    try {
      verify();
    } catch (DatabaseError failure) {
      DatabaseError.Parts parts = failure.parts();
      throw parts == null
          ? failure
          : DatabaseError.refused(
              parts.event()
                  + ". A routine has committed that change, so check the row. "
                  + parts.remedy()
                  + ".");
    }
  }

  @Override
  public void beforeCommit() throws DatabaseError {
    compare();
    afterRows(TableRows.NONE);
    verify();
    if (run != null) {
      load.context().skippedKeys().writeRun();
    }
  }

  @Override
  public void rolledBackTo(long position) {
    watched().rolledBackTo(position);
  }

  @Override
  public void transactionEnded(boolean committed) {
    watched().transactionEnded(committed);
    if (run != null && !run.equals(load.context().runKeys())) {
      run.release();
    }
    run = null;
  }

  @Override
  public void borrowingEnded() {
    builtIn.clear();
    triggered.clear();
    watched().forget();
    load.context().skippedKeys().borrowingEnded(load.context().runKeys());
  }

  /** Comes before Winnow itself takes rows out, which may be among those that are watched. */
  public void beforeRowsGo() throws DatabaseError {
    verify();
    watched().forget();
  }

  /** Decides on the keys of the rejected rows that may have meant a stored one. */
  public void compare() throws DatabaseError {
    if (!load.context().skippedRows().anyWait() || !load.context().probes().aborted()) {
      new AbsentRows(load.context(), load.transaction().hierarchies()).compare();
    }
  }

  private void check(Command command, boolean commits) throws DatabaseError {
    // A repeat is compared with the stored row as that was before the command.
    if (!command.work().equals(StatementWork.NONE) || command.has(SideEffect.CHANGES_SCHEMA)) {
      compare();
    }
    List<WatchedRows.Watch> watches = watches(command);
    if (!watches.isEmpty() && commits) {
      throw DatabaseError.refused(
          "Winnow left out %s, and could not undo this text if it changed a stored row with that key, since it commits. Send its statements one by one, or set dependentWrites=allow."
              .formatted(watches.get(0).cause()));
    }
    if (!watches.isEmpty()) {
      watched().read(watches);
    } else if (!commits
        && watched().any()
        && (command.has(SideEffect.CHANGES_SCHEMA)
            || (command.has(SideEffect.REMOVES_ROWS) && command.work().tables().isEmpty()))) {
      // It changes rows whatever their keys, so what came before is judged now.
      verify();
      watched().forget();
    }
  }

  private void verify() throws DatabaseError {
    try {
      watched().verify();
    } catch (DatabaseError failure) {
      // Nothing of an aborted transaction can commit.
      if (!load.context().dialect().transactionAborted(failure)) {
        throw failure;
      }
    }
  }

  /** Emptying a table needs none: it means every row, whatever their keys. */
  private List<WatchedRows.Watch> watches(Command command) throws DatabaseError {
    StatementWork work = command.work();
    if ((work.tables().isEmpty() && work.calls().isEmpty()) || !active()) {
      return List.of();
    }
    Schema schema = load.context().schema();
    if (anyIndirect(schema, work) || anyUserFunction(work.calls())) {
      return watched().needed(schema, table -> true);
    }
    if (work.tables().isEmpty()) {
      return List.of();
    }
    Mentions text = mentions(command);
    boolean anywhere = anyUserFunction(text.calls());
    return watched()
        .needed(
            schema,
            table -> {
              String name = table.name().toUpperCase(Locale.ROOT);
              return anywhere || work.targets().contains(name) || text.hasAny(name);
            });
  }

  /** Behind a view, a trigger or a name that the catalog does not show, may lie any table. */
  private boolean anyIndirect(Schema schema, StatementWork work) throws DatabaseError {
    for (List<Identifier> name : work.tables()) {
      if (!TolerantTables.bookkeeping(StatementWork.name(name))) {
        Table table = name.isEmpty() ? null : schema.table(name);
        if (table == null
            || table.has(TableTrait.INDIRECT)
            || table.has(TableTrait.TRIGGERS)
            || mayBeView(table)
            || hasOtherTriggers(table)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Its traits tell only of insert triggers. Where the dialect cannot tell, it may have some. */
  private boolean hasOtherTriggers(Table table) throws DatabaseError {
    Boolean known = triggered.get(table.id());
    if (known == null) {
      LoadContext context = load.context();
      known = !context.dialect().deletesPlainly(context.probes().backend(), table.id());
      triggered.put(table.id(), known);
    }
    return known;
  }

  /** Where the dialect does not tell views from tables, only a table has keys. */
  private static boolean mayBeView(Table table) {
    return table.insertTraits().equals(TableInsertTraits.UNKNOWN) && table.uniqueKeys().isEmpty();
  }

  private boolean anyUserFunction(Collection<String> calls) throws DatabaseError {
    List<String> unknown =
        calls.stream().filter(name -> !builtIn.contains(name)).distinct().toList();
    if (UserFunctions.among(unknown, load.context().probes()) != null) {
      return true;
    }
    builtIn.addAll(unknown);
    return false;
  }

  private Mentions mentions(Command command) {
    if (lastMentions == null || !command.sql().equals(lastSql)) {
      lastSql = command.sql();
      lastMentions = Mentions.outsideStrings(lastSql, command.syntax());
    }
    return lastMentions;
  }

  private WatchedRows watched() {
    if (watched == null) {
      watched = new WatchedRows(load.context().skippedKeys(), load.context().probes());
    }
    return watched;
  }
}
