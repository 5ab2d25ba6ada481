package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.mysql.packet.CommandCode;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.RowFormat;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the text of one query, which may hold several statements. */
final class TextQueries {
  private static final int MAX_PLAIN_READ_BYTES = 64 << 10;
  private static final Pattern PLAIN_READ =
      Pattern.compile("(?i)\\s*+(?:/\\*(?![!M])[^*]*+\\*/\\s*+)?(?:SELECT|SHOW)\\s");
  // The copies of a statement's text, and the objects for each value and row, while it is written.
  private static final int BYTES_FOR_EACH_BYTE = 6;
  private static final int BYTES_FOR_EACH_VALUE = 160;

  private TextQueries() {}

  static EndPacket run(ClientSession session, byte[] command, boolean mayHoldSeveral)
      throws IOException, DatabaseError {
    if (command.length <= MAX_PLAIN_READ_BYTES) {
      EndPacket read = plainRead(session, command);
      if (read != null) {
        return read;
      }
    }
    session.client.memory().reserve(weight(command));
    SessionVariables facts = session.wire.factsToRead(command);
    String sql = facts.charset().decode(command, 1, command.length);
    Recognised meaning = Recogniser.recognise(sql, facts.syntax(), false);
    boolean several =
        meaning instanceof Recognised.PassThrough other
            ? other.openings().size() > 1
            : meaning instanceof Recognised.Control control
                && control.action() == Recognised.Action.UNTRACEABLE;
    return mayHoldSeveral && several
        ? runEach(session, sql, facts, SessionVariables.allReadAlike(command))
        : session.statements.run(sql, meaning, command);
  }

  /** About how much memory it takes to recognise and write a statement. */
  static long weight(byte[] command) {
    long commas = 0;
    byte quote = 0;
    boolean escaped = false;
    for (byte unit : command) {
      if (quote == 0) {
        commas += unit == ',' ? 1 : 0;
        quote = unit == '\'' || unit == '"' ? unit : 0;
      } else {
        quote = unit == quote && !escaped ? 0 : quote;
        escaped = unit == '\\' && !escaped;
      }
    }
    return (long) BYTES_FOR_EACH_BYTE * command.length + BYTES_FOR_EACH_VALUE * commas;
  }

  /** Null unless the text is sure to be one read, in any character set and escape mode. */
  private static @Nullable EndPacket plainRead(ClientSession session, byte[] command)
      throws IOException, DatabaseError {
    String text = new String(command, 1, command.length - 1, StandardCharsets.ISO_8859_1);
    int semicolon = text.indexOf(';');
    if (!PLAIN_READ.matcher(text).lookingAt()
        || (semicolon >= 0 && !text.substring(semicolon + 1).isBlank())) {
      return null;
    }
    EndPacket own = session.diagnostics.answer(text, RowFormat.TEXT);
    if (own != null) {
      return own;
    }
    session.diagnostics.clear();
    return session.forward(command);
  }

  /** As the server does: each statement has its own answer, and an error ends all. */
  private static EndPacket runEach(
      ClientSession session, String script, SessionVariables first, boolean plain)
      throws IOException, DatabaseError {
    SessionVariables facts = first;
    String text = script;
    Deque<String> left = new ArrayDeque<>(Recogniser.split(text, facts.syntax()));
    int at = 0;
    while (true) {
      String sql = left.isEmpty() ? text.substring(at) : left.remove();
      int from = text.indexOf(sql, at);
      at = Math.min(text.length(), from + sql.length() + 1);
      EndPacket end = runOne(session, sql, facts);
      if (left.isEmpty()) {
        return end;
      }
      if (end instanceof EndPacket.Err err) {
        // A routine's body may have been cut at a semicolon. Then the server must read the rest.
        return session.connection.error(err).code() == ErrorPackets.SYNTAX
            ? runOne(session, text.substring(from), facts)
            : end;
      }
      EndPacket.Ok ok = (EndPacket.Ok) end;
      session.packets.send(ok.withStatus(ok.status() | EndPacket.MORE_RESULTS).payload());
      SessionVariables next = plain ? facts : session.wire.likelyFacts();
      if (!next.readsLike(facts)) {
        text = next.charset().decode(facts.charset().encode(text.substring(at)));
        left = new ArrayDeque<>(Recogniser.split(text, next.syntax()));
        at = 0;
      }
      facts = next;
    }
  }

  private static EndPacket runOne(ClientSession session, String sql, SessionVariables facts)
      throws IOException, DatabaseError {
    return session.statements.run(
        sql,
        Recogniser.recognise(sql, facts.syntax(), false),
        PayloadBuilder.of(CommandCode.QUERY, facts.charset().encode(sql)));
  }
}
