package dev.winnow.internal.session;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.OverridingBackend;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.CatalogRow;
import dev.winnow.internal.dialect.CountFunction;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.SideEffect;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code ROW_COUNT()} and its like true. Winnow splits statements, and sends its own between
 * the client's. Few programs ask, so the count is put back only before a statement that does.
 */
final class LastCount {
  private static final long FAILED = -1;

  private final Backend backend;
  private final Dialect dialect;
  private final @Nullable CountFunction function;
  // Null unless Winnow's own statements have followed the client's last one.
  private @Nullable LongSupplier count;
  private String schema = "";

  LastCount(Backend backend, Dialect dialect) {
    this.backend = backend;
    this.dialect = dialect;
    this.function = dialect.countFunction();
  }

  /** Whether it must hear of the next statement, even a plain read. */
  boolean pending() {
    return count != null;
  }

  /** Follows a call, of which the last statement counts. */
  void inserted(RowBatch rows, InsertResult result) {
    if (function == null || rows.size() == 0) {
      return;
    }
    // A statement that gives a result set has no count, unless the count outlives queries.
    if (result.failure() != null
        || (rows.row(rows.size() - 1).insert().returning() != null && !function.outlivesReads())) {
      count = () -> FAILED;
      return;
    }
    int from = rows.size() - 1;
    Row last = rows.row(from);
    while (last.oneOfSeveral() && from > 0 && rows.row(from - 1).sameStatement(last)) {
      from--;
    }
    long written = result.updateCount(from, rows.size(), 0);
    inserts(result.row(from).table().id(), () -> written);
  }

  /** For a statement whose count the front has seen, and then overwritten. */
  void was(long rows) throws DatabaseError {
    inserts(new TableId(rows < 0 ? "" : backend.defaultSchema(), ""), () -> rows);
  }

  /** For a statement whose count is known once it has ended. */
  void inserts(TableId table, LongSupplier written) {
    count = function == null ? null : written;
    schema = table.schema();
  }

  /**
   * Has the session get ready for a command, and then puts the count back if that asks for it.
   *
   * @param queries whether getting ready may take statements of Winnow's own
   */
  Ticket around(Command command, boolean queries, Preparation preparation) throws DatabaseError {
    if (function == null) {
      return preparation.run();
    }
    if (count == null && queries && !function.outlivesReads() && asks(command, function)) {
      keep(function);
    }
    Ticket ticket = preparation.run();
    before(command);
    return ticket;
  }

  /** For a command that runs in a transaction of Winnow's own, which its ticket ends. */
  Ticket keptThrough(Ticket ticket) {
    CountFunction overwritten = function;
    if (overwritten == null || overwritten.outlivesReads()) {
      return ticket;
    }
    return Ticket.then(
        failure -> {
          try {
            keep(overwritten);
          } catch (DatabaseError unknown) {
            count = () -> FAILED;
          }
          try {
            ticket.followUp(failure);
          } catch (DatabaseError refused) {
            count = () -> FAILED;
            throw refused;
          }
        });
  }

  /** Comes last before a command. */
  void before(Command command) throws DatabaseError {
    LongSupplier owed = count;
    if (owed == null || function == null) {
      return;
    }
    boolean asks = asks(command, function);
    if (asks || !function.outlivesReads() || command.has(SideEffect.WRITES)) {
      count = null;
    }
    if (asks) {
      restore(function, owed.getAsLong());
    }
  }

  interface Preparation {
    Ticket run() throws DatabaseError;
  }

  private void keep(CountFunction function) throws DatabaseError {
    was(CatalogRow.query(backend, "SELECT " + function.name() + "()").get(0).number(0));
  }

  private static boolean asks(Command command, CountFunction function) {
    if (!Mentions.spells(command.sql(), function.name())) {
      return false;
    }
    Mentions text = Mentions.outsideStrings(command.sql(), command.syntax());
    return text.hasSequence(function.name(), "(")
        || text.hasInOrder("DIAGNOSTICS", function.name());
  }

  private void restore(CountFunction function, long value) throws DatabaseError {
    List<String> statements = function.statementsFor(schema, value);
    if (statements == null) {
      throw refusal(function, "");
    }
    try {
      for (String sql : statements) {
        if (backend instanceof OverridingBackend overriding) {
          overriding.executeAsClient(sql);
        } else {
          backend.execute(Sql.of(sql));
        }
      }
    } catch (DatabaseError error) {
      throw dialect.endsTransaction(error)
          ? error
          : refusal(function, ", or let this user create temporary tables");
    }
  }

  private static DatabaseError refusal(CountFunction function, String otherRemedy) {
    return DatabaseError.refused(
        "Winnow has sent statements of its own since the last insert, and cannot make %s() give that insert's count. Use the count that the insert returned%s."
            .formatted(function.name(), otherRemedy));
  }
}
