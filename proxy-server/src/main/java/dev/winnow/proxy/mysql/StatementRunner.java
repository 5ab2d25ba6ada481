package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Ticket;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.mysql.restore.ComputedValues;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Runs one statement: by the engine if it is an insert or a load, and else by the server. */
final class StatementRunner {
  private static final Set<String> CHANGE_ONLY_ROWS =
      Set.of("INSERT", "UPDATE", "DELETE", "REPLACE");

  /** Makes a command at the moment when it is sure to be sent. */
  interface Pending {
    byte[] command() throws DatabaseError;
  }

  private final ClientSession session;

  StatementRunner(ClientSession session) {
    this.session = session;
  }

  /** For a statement that came as text. */
  EndPacket run(String sql, Recognised meaning, byte[] command) throws IOException, DatabaseError {
    if (meaning instanceof InsertText text) {
      session.diagnostics.clear();
      boolean tolerant = session.clientLoad.session().tolerates(text.table());
      InsertText sent =
          tolerant ? ComputedValues.dropped(text, session.clientLoad, session.wire) : text;
      List<WireRow> rows =
          new WireInsert(sent, session.wire.facts().textRules(false)).rows(List.of());
      return tolerant
          ? session.inserts.take(rows, RowFormat.TEXT)
          : passStrict(rows, () -> command);
    }
    return runOther(sql, meaning, command, RowFormat.TEXT);
  }

  /** For any statement but an insert that is understood. */
  EndPacket runOther(String sql, Recognised meaning, byte[] command, RowFormat format)
      throws IOException, DatabaseError {
    EndPacket own = session.diagnostics.answer(sql, format);
    if (own == null && opens(meaning, "LOAD")) {
      session.diagnostics.clear();
      own = new LoadDataRunner(session).run(sql);
    }
    return own != null ? own : pass(sql, meaning, command);
  }

  EndPacket passStrict(List<WireRow> rows, Pending command) throws IOException, DatabaseError {
    session.clientLoad.session().checkStrict(RowBatch.of(rows));
    return relay(dev.winnow.internal.session.Command.WRITE, command);
  }

  /** Relays a command between the load's checks, and gives the packet that ends its answer. */
  EndPacket relay(dev.winnow.internal.session.Command meaning, Pending pending)
      throws IOException, DatabaseError {
    LoadSession load = session.clientLoad.session();
    Ticket ticket = load.before(meaning);
    if (!ticket.forwards()) {
      return session.ok(0, 0, "");
    }
    session.wire.handBack();
    EndPacket end = session.relay.results(pending.command());
    load.after(ticket, end instanceof EndPacket.Err err ? session.connection.error(err) : null);
    return end;
  }

  /** For a statement that the server runs. */
  EndPacket pass(String sql, Recognised meaning, byte[] command) throws IOException, DatabaseError {
    session.diagnostics.clear();
    Syntax syntax = session.wire.lastFacts().syntax();
    if (meaning instanceof Recognised.PassThrough other
        && other.effect() == Recognised.Effect.DEFINITION) {
      session.sweep.beforeDefinition(sql);
    }
    EndPacket end;
    try {
      end =
          relay(
              dev.winnow.internal.session.Command.of(sql, meaning, session.wire.dialect()),
              () -> command);
    } finally {
      if (mayChangeSettings(meaning)) {
        session.wire.doubtFacts();
      }
    }

    if (end instanceof EndPacket.Ok && mayChangeSettings(meaning)) {
      OptionVariables.follow(session, sql, syntax);
      session.sweep.afterSetting(sql).forEach(session.diagnostics::warn);
    }
    return session.warned(end);
  }

  private static boolean mayChangeSettings(Recognised meaning) {
    if (meaning instanceof Recognised.PassThrough other) {
      return other.effect() != Recognised.Effect.READ
          && CHANGE_ONLY_ROWS.stream().noneMatch(verb -> opens(meaning, verb));
    }
    return meaning instanceof Recognised.Control control
        && control.action() == Recognised.Action.UNTRACEABLE;
  }

  private static boolean opens(Recognised meaning, String verb) {
    return meaning instanceof Recognised.PassThrough other
        && other.openings().size() == 1
        && other.openings().get(0).indexOf(verb) == 0;
  }
}
