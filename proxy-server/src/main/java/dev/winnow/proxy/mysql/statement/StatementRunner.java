package dev.winnow.proxy.mysql.statement;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.TextWeight;
import dev.winnow.proxy.load.MigrationWatch;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.mysql.packet.CommandCode;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.mysql.restore.OrphanSweep;
import dev.winnow.proxy.server.MemoryShare;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a client's SQL, and has each statement run: an insert or a LOAD DATA LOCAL by the load, a
 * question about the proxy's warnings by the proxy, and all else by the server, byte for byte.
 */
public record StatementRunner(
    MemoryShare memory,
    PacketStream client,
    ServerSession server,
    Relay relay,
    Responses responses,
    InsertRunner inserts,
    LoadDataRunner loadData,
    OptionVariables options,
    MigrationWatch migrations,
    OrphanSweep sweep) {
  private static final int MAX_PLAIN_READ_BYTES = 64 << 10;
  // It only spares the commonest statements the lexer, and matches no text that needs it.
  private static final Pattern PLAIN_READ =
      Pattern.compile(
          "(?i)\\s*+(?:/\\*(?![!M])[^*]*+\\*/\\s*+)?(?:SELECT\\s|SHOW\\s++(?![`/]|winnow))");
  private static final Set<String> CHANGE_ONLY_ROWS =
      Set.of("INSERT", "UPDATE", "DELETE", "REPLACE");

  /**
   * What running a text takes. It holds no state, so a prepared statement works it out once.
   *
   * @param loads whether it may be a LOAD DATA
   * @param defines whether it changes the schema
   * @param sets whether it may change a variable
   * @param shows null unless the proxy answers it
   */
  record Statement(
      String sql,
      Command command,
      boolean loads,
      boolean defines,
      boolean sets,
      @Nullable ShowStatement shows) {}

  /** A command's SQL, the variables under which it is read, and the memory that it takes. */
  record Text(String sql, SessionVariables variables, long weight) {}

  /** For the text of a query, which may hold several statements. */
  public EndPacket runQuery(byte[] command, boolean mayHoldSeveral)
      throws IOException, DatabaseError {
    if (command.length <= MAX_PLAIN_READ_BYTES) {
      EndPacket answer = plainRead(command);
      if (answer != null) {
        return answer;
      }
    }
    Text read = read(command);
    SessionVariables variables = read.variables();
    String sql = read.sql();
    Recognised meaning = Recogniser.recognise(sql, variables.syntax(), false);
    boolean several =
        meaning instanceof Recognised.PassThrough other
            ? other.openings().size() > 1
            : meaning instanceof Recognised.Control control
                && control.action() == Recognised.Action.UNTRACEABLE;
    return mayHoldSeveral && several
        ? runEach(sql, variables, SessionVariables.allReadAlike(command))
        : runOne(sql, meaning, command);
  }

  /** Decodes a command's SQL, and takes the memory that it needs from here on. */
  Text read(byte[] command) throws DatabaseError {
    long least = (long) TextWeight.BYTES_FOR_EACH_CHARACTER * command.length;
    // The packet itself has taken its memory.
    memory.reserve(least - command.length);
    SessionVariables variables = server.variablesToRead(command);
    String sql = variables.charset().decode(command, 1, command.length);
    long weight = Math.max(least, TextWeight.of(sql, variables.syntax()));
    memory.reserve(weight - least);
    return new Text(sql, variables, weight);
  }

  /** Null unless the text is sure to be one read, in any character set and escape mode. */
  private @Nullable EndPacket plainRead(byte[] command) throws IOException, DatabaseError {
    String text = new String(command, 1, command.length - 1, StandardCharsets.ISO_8859_1);
    int semicolon = text.indexOf(';');
    if (!PLAIN_READ.matcher(text).lookingAt()
        || (semicolon >= 0 && !text.substring(semicolon + 1).isBlank())) {
      return null;
    }
    EndPacket own = responses.showWarnings(text, RowFormat.TEXT);
    if (own != null) {
      return own;
    }
    responses.clearWarnings();
    if (relay.followsReads()) {
      SessionVariables variables = server.lastVariables();
      String sql = variables.charset().decode(command, 1, command.length);
      Command query =
          Command.of(sql, Recogniser.recognise(sql, variables.syntax(), false), server.dialect());
      if (!query.plainRead() || relay.watches(query)) {
        return null;
      }
      relay.beforeRead(query);
    }
    migrations.hear(text);
    return relay.forward(command);
  }

  /** As the server does: each statement has its own answer, and an error ends all. */
  private EndPacket runEach(String script, SessionVariables first, boolean plain)
      throws IOException, DatabaseError {
    SessionVariables variables = first;
    String text = script;
    Deque<String> left = new ArrayDeque<>(Recogniser.split(text, variables.syntax()));
    int at = 0;
    while (true) {
      String sql = left.isEmpty() ? text.substring(at) : left.remove();
      int from = text.indexOf(sql, at);
      at = Math.min(text.length(), from + sql.length() + 1);
      EndPacket end = runOne(sql, variables);
      if (left.isEmpty()) {
        return end;
      }
      if (end instanceof EndPacket.Err err) {
        // A routine's body may have been cut at a semicolon. Then the server must read the rest.
        Cursor start = new Cursor(sql, variables.syntax());
        boolean mayBeCut =
            err.code() == ErrorPackets.SYNTAX
                && !start.take("SELECT")
                && CHANGE_ONLY_ROWS.stream().noneMatch(start::take);
        return mayBeCut ? runOne(text.substring(from), variables) : end;
      }
      EndPacket.Ok ok = (EndPacket.Ok) end;
      client.send(ok.withStatus(ok.status() | EndPacket.MORE_RESULTS).payload());
      SessionVariables next = plain ? variables : server.likelyVariables();
      if (!next.readsLike(variables)) {
        text = next.charset().decode(variables.charset().encode(text.substring(at)));
        left = new ArrayDeque<>(Recogniser.split(text, next.syntax()));
        at = 0;
      }
      variables = next;
    }
  }

  private EndPacket runOne(String sql, SessionVariables variables)
      throws IOException, DatabaseError {
    byte[] command = PayloadBuilder.of(CommandCode.QUERY, variables.charset().encode(sql));
    return runOne(sql, Recogniser.recognise(sql, variables.syntax(), false), command);
  }

  private EndPacket runOne(String sql, Recognised meaning, byte[] command)
      throws IOException, DatabaseError {
    if (meaning instanceof InsertText insert) {
      responses.clearWarnings();
      return inserts.run(insert, command);
    }
    return run(describe(sql, meaning), command, RowFormat.TEXT);
  }

  Statement describe(String sql, Recognised meaning) {
    Command command = Command.of(sql, meaning, server.dialect());
    if (!(meaning instanceof Recognised.PassThrough other)) {
      boolean untraceable =
          meaning instanceof Recognised.Control control
              && control.action() == Recognised.Action.UNTRACEABLE;
      return new Statement(sql, command, false, false, untraceable, null);
    }
    List<String> opening = other.openings().size() == 1 ? other.openings().get(0) : List.of();
    String verb = opening.isEmpty() ? "" : opening.get(0);
    return new Statement(
        sql,
        command,
        verb.equals("LOAD"),
        other.effect() == Recognised.Effect.DEFINITION,
        other.effect() != Recognised.Effect.READ && !CHANGE_ONLY_ROWS.contains(verb),
        verb.equals("SHOW") ? ShowStatement.read(sql, other.syntax()) : null);
  }

  /** For a command that does what this text would. */
  public EndPacket runAs(String sql, byte[] command) throws IOException, DatabaseError {
    return runOne(sql, Recogniser.recognise(sql, server.lastVariables().syntax(), false), command);
  }

  /** For any statement but an insert that is understood. */
  EndPacket run(Statement statement, byte[] command, RowFormat format)
      throws IOException, DatabaseError {
    if (statement.shows() != null) {
      return responses.show(statement.shows().name(), format);
    }
    EndPacket own = responses.showWarnings(statement.sql(), format);
    if (own == null) {
      responses.clearWarnings();
      own = statement.loads() ? loadData.run(statement.sql()) : null;
    }
    return own != null ? own : relay(statement, command);
  }

  private EndPacket relay(Statement statement, byte[] command) throws IOException, DatabaseError {
    List<String> variables =
        statement.sets()
            ? OptionVariables.assigned(statement.sql(), server.lastVariables().syntax())
            : List.of();
    options.prepare(variables);
    migrations.hear(statement.sql());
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
      options.follow(variables);
      sweep.afterSetting(statement.sql()).forEach(responses::warn);
    }
    return responses.withWarnings(end);
  }
}
