package dev.winnow.proxy.mysql.restore;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Words;
import dev.winnow.internal.write.Probes;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.mysql.backend.MySqlBackend;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the orphans that were written while foreign keys were not checked, once they are again. A
 * dump may send children before their parents, so nothing can be judged sooner.
 */
public final class OrphanSweep {
  private static final System.Logger LOG = System.getLogger("dev.winnow");
  private static final Pattern MAY_ALLOW_SWEEP = Pattern.compile("(?i)foreign_key_checks|unlock");
  private static final Pattern ENDS_DUMP = Pattern.compile("(?i)foreign_key_checks\\s*=[^,;]*@OLD");
  private static final int NOT_LOCKED = 1100;

  private final ClientLoad clientLoad;
  private final MySqlBackend wire;
  private UncheckedTables tables;
  private boolean dumpEnded;
  private long duplicatesSeen;

  public OrphanSweep(ClientLoad clientLoad, MySqlBackend wire) {
    this.clientLoad = clientLoad;
    this.wire = wire;
    this.tables = new UncheckedTables(wire);
  }

  /** Notes the rows of a call that went well, and gives warnings for the client. */
  public List<String> afterRows(InsertResult call) throws DatabaseError {
    if (wire.facts().foreignKeyChecks()) {
      return List.of();
    }
    Table table = call.row(0).table();
    long stored = call.storedRows();
    long duplicates = clientLoad.session().report().recorded(RejectKind.DUPLICATE_PARENT);
    List<String> warnings = new ArrayList<>();
    for (TableFacts.ForeignKey key : table.facts().referencedBy()) {
      if (stored < call.size()
          && duplicates > duplicatesSeen
          && tables.written().contains(key.child())) {
        warnings.add(
            "Rows of %s came before a duplicate in %s, so they may now belong to the row that has its key."
                .formatted(key.child().name(), table.id().name()));
      }
    }
    duplicatesSeen = duplicates;
    tables.addRows(table.id(), stored);
    return logged(warnings);
  }

  /** Notes a statement that is about to change the schema. */
  public void beforeDefinition(String sql) {
    SessionVariables facts = wire.likelyFacts();
    if (!facts.foreignKeyChecks()) {
      tables.noteDefinition(new Words(sql, facts.syntax()));
    }
  }

  /** Sweeps if this statement has turned the checks on, and gives warnings for the client. */
  public List<String> afterSetting(String sql) throws DatabaseError {
    if (!MAY_ALLOW_SWEEP.matcher(sql).find() || !wire.likelyFacts().foreignKeyChecks()) {
      return List.of();
    }
    dumpEnded |= ENDS_DUMP.matcher(sql).find();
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

  private static List<String> logged(List<String> warnings) {
    warnings.forEach(warning -> LOG.log(System.Logger.Level.WARNING, warning));
    return warnings;
  }

  private void forget() {
    tables = new UncheckedTables(wire);
    dumpEnded = false;
  }

  /** With auto-commit off even a query begins a transaction, which the client would never end. */
  private List<String> sweep() throws DatabaseError {
    boolean own = !wire.transactionOpen() && !clientLoad.session().active();
    try {
      List<OrphanRows> links = links();
      List<String> warnings = warnings(links);
      if (!warnings.isEmpty()
          && new OrphanRemoval(clientLoad, wire, own).of(() -> removable(links))) {
        warnings = warnings(links);
      }
      return logged(warnings);
    } finally {
      if (own) {
        wire.rollBackForClient();
      }
    }
  }

  /**
   * The keys of the written tables, and those that point to them, as a removal would affect these.
   */
  private List<OrphanRows> links() throws DatabaseError {
    Schema schema = clientLoad.session().schema();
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
        links.add(new OrphanRows(wire, child, key));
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
          whole.put(table, Boolean.TRUE.equals(ask(() -> tables.loadedWhole(table, dumpEnded))));
        }
      }
      if (whole.getOrDefault(link.child(), false) && whole.getOrDefault(link.parent(), false)) {
        removable.add(link);
      }
    }
    return removable;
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
  private @Nullable Boolean ask(Probes.Probe<Boolean> question) throws DatabaseError {
    try {
      return question.run();
    } catch (DatabaseError failure) {
      if (failure.code() != NOT_LOCKED
          && (wire.dialect().deniesAccess(failure) || failure.state().startsWith("42"))) {
        return null;
      }
      throw failure;
    }
  }
}
