package dev.winnow.proxy.mysql.statement;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.session.Command;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.mysql.restore.OrphanSweep;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Runs any statement but an insert that is understood. Most go to the server as they are. */
public final class StatementRunner {
  private static final Set<String> CHANGE_ONLY_ROWS =
      Set.of("INSERT", "UPDATE", "DELETE", "REPLACE");

  /**
   * What running a text takes. It holds no state, so a prepared statement works it out once.
   *
   * @param loads whether it may be a LOAD DATA
   * @param defines whether it changes the schema
   * @param sets whether it may change a variable
   */
  record Statement(String sql, Command command, boolean loads, boolean defines, boolean sets) {}

  private final ServerSession server;
  private final Relay relay;
  private final Responses responses;
  private final LoadDataRunner loadData;
  private final OptionVariables options;
  private final OrphanSweep sweep;

  public StatementRunner(
      ServerSession server,
      Relay relay,
      Responses responses,
      LoadDataRunner loadData,
      OptionVariables options,
      OrphanSweep sweep) {
    this.server = server;
    this.relay = relay;
    this.responses = responses;
    this.loadData = loadData;
    this.options = options;
    this.sweep = sweep;
  }

  Statement describe(String sql, Recognised meaning) {
    Command command = Command.of(sql, meaning, server.dialect());
    if (!(meaning instanceof Recognised.PassThrough other)) {
      boolean untraceable =
          meaning instanceof Recognised.Control control
              && control.action() == Recognised.Action.UNTRACEABLE;
      return new Statement(sql, command, false, false, untraceable);
    }
    List<String> opening = other.openings().size() == 1 ? other.openings().get(0) : List.of();
    String verb = opening.isEmpty() ? "" : opening.get(0);
    return new Statement(
        sql,
        command,
        verb.equals("LOAD"),
        other.effect() == Recognised.Effect.DEFINITION,
        other.effect() != Recognised.Effect.READ && !CHANGE_ONLY_ROWS.contains(verb));
  }

  /** For a command that does what this text would. */
  public EndPacket runAs(String sql, byte[] command) throws IOException, DatabaseError {
    Recognised meaning = Recogniser.recognise(sql, server.lastVariables().syntax(), false);
    return run(describe(sql, meaning), command, RowFormat.TEXT);
  }

  EndPacket run(Statement statement, byte[] command, RowFormat format)
      throws IOException, DatabaseError {
    EndPacket own = responses.showWarnings(statement.sql(), format);
    if (own == null) {
      responses.clearWarnings();
      own = statement.loads() ? loadData.run(statement.sql()) : null;
    }
    return own != null ? own : relay(statement, command);
  }

  private EndPacket relay(Statement statement, byte[] command) throws IOException, DatabaseError {
    Syntax syntax = server.lastVariables().syntax();
    if (statement.defines()) {
      sweep.beforeDefinition(statement.sql());
    }
    EndPacket end;
    try {
      end = relay.run(statement.command(), () -> command);
    } finally {
      if (statement.sets()) {
        server.invalidateVariables();
      }
    }
    if (end instanceof EndPacket.Ok && statement.sets()) {
      options.follow(statement.sql(), syntax);
      sweep.afterSetting(statement.sql()).forEach(responses::warn);
    }
    return responses.withWarnings(end);
  }
}
