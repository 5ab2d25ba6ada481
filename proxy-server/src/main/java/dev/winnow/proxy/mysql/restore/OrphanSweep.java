package dev.winnow.proxy.mysql.restore;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.session.Arrival;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.SessionControl;
import dev.winnow.internal.session.Ticket;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.rows.WireRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the orphans that were written while foreign keys were not checked, once they are again. A
 * dump may send children before their parents, so nothing can be judged sooner.
 */
public final class OrphanSweep {
  private static final System.Logger LOG = System.getLogger("dev.winnow");
  private static final int NOT_LOCKED = 1100;

  private interface Question {
    boolean run() throws DatabaseError;
  }

  private final LoadSession session;
  private final ServerSession server;
  private final Backend backend;
  private UncheckedTables tables = new UncheckedTables();
  private boolean dumpEnded;

  public OrphanSweep(LoadSession session, ServerSession server, Backend backend) {
    this.session = session;
    this.server = server;
    this.backend = backend;
  }

  /** Notes the rows of a call that went well. */
  public void afterRows(InsertResult call) throws DatabaseError {
    if (!server.variables().foreignKeyChecks()) {
      tables.addRows(call.row(0).table().id(), call.storedRows());
    }
  }

  /** Notes a statement that is about to change the schema. */
  public void beforeDefinition(String sql) {
    SessionVariables variables = server.likelyVariables();
    if (!variables.foreignKeyChecks()) {
      tables.noteDefinition(new Cursor(sql, variables.syntax()));
    }
  }

  /** Sweeps if this statement has turned the checks on, and gives warnings for the client. */
  public List<String> afterSetting(String sql) throws DatabaseError {
    if (tables.isEmpty()) {
      return List.of();
    }
    Mentions mentions = Mentions.of(sql, server.lastVariables().syntax());
    if (!mentions.hasPart("FOREIGN_KEY_CHECKS", "UNLOCK")
        || !server.likelyVariables().foreignKeyChecks()) {
      return List.of();
    }
    dumpEnded |= endsDump(mentions);
    try {
      List<String> warnings = tables.written().isEmpty() ? List.of() : sweep();
      forget();
      return warnings;
    } catch (DatabaseError failure) {
      // Locked tables hide the others, so the sweep waits for UNLOCK TABLES.
      if (failure.code() == NOT_LOCKED) {
        return List.of();
      }
      forget();
      throw failure;
    }
  }

  /** Notes that the session ends with the checks still off. */
  public void sessionEnded() {
    if (!tables.written().isEmpty()) {
      LOG.log(
          System.Logger.Level.WARNING,
          "A connection ended with foreign_key_checks off, so its rows were not searched for orphans.");
    }
  }

  /** Whether {@code foreign_key_checks} gets the value that a dump's first lines have saved. */
  private static boolean endsDump(Mentions statement) {
    boolean inValue = false;
    String previous = "";
    for (String token : statement.tokens()) {
      if (inValue && token.startsWith("@OLD")) {
        return true;
      }
      inValue &= !token.equals(",") && !token.equals(";");
      inValue |= token.equals("=") && previous.endsWith("FOREIGN_KEY_CHECKS");
      previous = token;
    }
    return false;
  }

  private static List<String> logged(List<String> warnings) {
    warnings.forEach(warning -> LOG.log(System.Logger.Level.WARNING, warning));
    return warnings;
  }

  private void forget() {
    tables = new UncheckedTables();
    dumpEnded = false;
  }

  /**
   * Where the client has no transaction under way, the sweep begins and ends one as the client
   * would. The session's own would not do: it does not begin with auto-commit off, where even a
   * query opens a transaction that the client would never end, and a stop commits its earlier rows.
   */
  private List<String> sweep() throws DatabaseError {
    boolean commits = server.status() == SessionControl.Status.IDLE && !session.active();
    try {
      List<OrphanRows> links = links();
      List<String> warnings = warnings(links);
      if (warnings.isEmpty()) {
        return warnings;
      }
      if (commits) {
        server.run("START TRANSACTION");
      }
      List<OrphanRows> removable = removable(links);
      if (removable.isEmpty()) {
        return logged(warnings);
      }
      remove(removable, commits);
      return logged(warnings(links));
    } finally {
      if (commits) {
        server.rollBackForClient();
      }
    }
  }

  /**
   * Takes orphans out of their tables and sends them in again with the checks on, so that the
   * engine rejects, records and counts them as any others. Either all go, or none.
   */
  private void remove(List<OrphanRows> links, boolean commits) throws DatabaseError {
    Savepoints.Mark before = session.setSavepoint(null);
    try {
      session.after(session.before(Command.WRITE), null);
      session.sweepsOrphans();
      removeAll(links);
      session.completeHierarchies();
      if (commits) {
        endTransaction(Recognised.Action.COMMIT);
      } else {
        session.release(before);
      }
    } catch (DatabaseError failure) {
      if (commits) {
        endTransaction(Recognised.Action.ROLLBACK);
      } else if (session.holds(before)) {
        session.rollBackTo(before);
        session.release(before);
      }
      throw failure.state().equals(SqlStates.STOPPED)
          ? DatabaseError.own(
              SqlStates.STOPPED,
              "Winnow stopped: the rows that were loaded without foreign_key_checks hold more orphans than the limit allows. None was removed; the rejects show the first.")
          : failure;
    }
  }

  /** A row that goes may leave orphans of its own. */
  private void removeAll(List<OrphanRows> links) throws DatabaseError {
    for (boolean any = true; any; ) {
      any = false;
      for (OrphanRows link : links) {
        for (List<WireRow> rows = link.deleteSome(); !rows.isEmpty(); rows = link.deleteSome()) {
          any = true;
          InsertResult call = session.insert(RowBatch.of(rows), Arrival.LAST).orThrow();
          // A stop that is due must come now, as it would leave later rows unrecorded.
          session.completeHierarchies();
          if (call.storedRows() > 0) {
            throw DatabaseError.refused(
                "A trigger changes the orphans of %s, so none was removed."
                    .formatted(link.child().name()));
          }
        }
      }
    }
  }

  private void endTransaction(Recognised.Action action) throws DatabaseError {
    Ticket ticket = session.before(Command.of(action));
    server.run(action + " AND NO CHAIN NO RELEASE");
    session.after(ticket, null);
  }

  /**
   * The keys of the written tables, and those that point to them, as a removal would affect these.
   */
  private List<OrphanRows> links() throws DatabaseError {
    Schema schema = session.schema();
    Set<TableFacts.ForeignKey> keys = new LinkedHashSet<>();
    for (TableId id : tables.written()) {
      Table table = schema.table(id);
      if (table != null && !table.facts().foreignKeys().isEmpty()) {
        keys.addAll(table.facts().foreignKeys());
        keys.addAll(table.facts().referencedBy());
      }
    }
    List<OrphanRows> links = new ArrayList<>();
    for (TableFacts.ForeignKey key : keys) {
      Table child = schema.table(key.child());
      if (child != null) {
        links.add(new OrphanRows(server, backend, child, key));
      }
    }
    return links;
  }

  private List<OrphanRows> removable(List<OrphanRows> links) throws DatabaseError {
    Map<TableId, Boolean> whole = new HashMap<>();
    List<OrphanRows> removable = new ArrayList<>();
    for (OrphanRows link : links) {
      for (TableId table : List.of(link.child(), link.parent())) {
        if (!whole.containsKey(table)) {
          whole.put(table, Boolean.TRUE.equals(ask(() -> loadedWhole(table))));
        }
      }
      if (whole.getOrDefault(link.child(), false) && whole.getOrDefault(link.parent(), false)) {
        removable.add(link);
      }
    }
    return removable;
  }

  private boolean loadedWhole(TableId table) throws DatabaseError {
    Long expected = tables.rowsIfWhole(table, dumpEnded);
    String count = "SELECT COUNT(*) FROM " + server.dialect().quote(table) + " LOCK IN SHARE MODE";
    return expected != null && expected.equals(backend.select(Sql.of(count)).get(0).get(0));
  }

  private List<String> warnings(List<OrphanRows> links) throws DatabaseError {
    List<String> warnings = new ArrayList<>();
    for (OrphanRows link : links) {
      Boolean exist = ask(link::exist);
      if (exist == null || exist) {
        warnings.add(
            link.child().name()
                + (exist == null
                    ? " could not be checked against "
                    : " has rows without a parent in ")
                + link.parent().name()
                + ". Winnow left it as it is.");
      }
    }
    return warnings;
  }

  /** Null if a table is missing, or the user may not read it. */
  private @Nullable Boolean ask(Question question) throws DatabaseError {
    try {
      return question.run();
    } catch (DatabaseError failure) {
      if (failure.code() != NOT_LOCKED
          && (server.dialect().deniesAccess(failure) || failure.state().startsWith("42"))) {
        return null;
      }
      throw failure;
    }
  }
}
