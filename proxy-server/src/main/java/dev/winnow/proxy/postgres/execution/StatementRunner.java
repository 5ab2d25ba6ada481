package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Ticket;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.proxy.postgres.ClientSession;
import dev.winnow.proxy.postgres.Copying;
import dev.winnow.proxy.postgres.backend.PendingResponse;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.OptionStatements;
import dev.winnow.proxy.postgres.statement.StatementParser;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Carries out any statement but an intercepted insert, in either protocol. */
public final class StatementRunner {
  private static final Pattern CHANGES_SPELLING =
      Pattern.compile("(?i)encoding|\\bnames\\b|standard_conforming|\\b(?:reset|discard)\\b");
  private static final Set<String> ROUTINES = Set.of("DO", "CALL");

  /** Sends the client's statement to the server, and gives the answer that is then owed. */
  public interface Sending {
    PendingResponse send() throws IOException;
  }

  private final ClientSession session;
  private boolean spellingInDoubt;

  public StatementRunner(ClientSession session) {
    this.session = session;
  }

  /** The rules for the client's next text. The server reports a change only at a Sync. */
  public TextRules spelling() throws DatabaseError {
    if (spellingInDoubt) {
      session.server.settle();
      if (session.server.unsynced()) {
        session.wire.statements.run(List.of());
      }
      spellingInDoubt = false;
    }
    return session.server.parameters.textRules();
  }

  /** Fails if a text that came under earlier rules would mean something else if sent now. */
  public void checkReadsAlike(String sql, TextRules earlier) throws DatabaseError {
    TextRules now = spelling();
    WireCharset charset = now.charset();
    boolean losesCharacters =
        !charset.equals(earlier.charset())
            && WireCharset.isText(sql)
            && !charset.decode(charset.encode(sql)).equals(sql);
    if (losesCharacters || (!now.syntax().equals(earlier.syntax()) && sql.indexOf('\\') >= 0)) {
      throw DatabaseError.own(
          SqlStates.REFUSED,
          "This statement was sent before client_encoding or standard_conforming_strings changed,"
              + " and would now mean something else. Send or prepare it after the change.");
    }
  }

  /** Whether the proxy answers for a statement. */
  public boolean intercepts(ClientStatement command) throws DatabaseError {
    if (command instanceof ClientStatement.Insertion insertion) {
      return session.clientLoad.session().tolerates(insertion.insert().table());
    }
    if (command instanceof ClientStatement.Other other) {
      return session.flavor.lacksSetting(other.sql());
    }
    return !(command instanceof ClientStatement.Read);
  }

  /** Gets ready to answer for a statement. */
  public void intercept(ClientStatement command) throws DatabaseError {
    if (session.inserts.empty()) {
      session.transactions.beforeOwnWork();
    }
    if (!Transactions.recovers(command)) {
      session.transactions.checkUsable();
    }
    if (command instanceof ClientStatement.Unsupported unsupported) {
      throw DatabaseError.own(SqlStates.CONFIGURATION, unsupported.reason());
    }
  }

  /** Runs an intercepted statement that is no insert. */
  public void run(Portal portal, boolean last) throws IOException, DatabaseError {
    ClientStatement command = portal.command;
    portal.started = true;
    if (command instanceof ClientStatement.Control control) {
      session.transactions.control(control);
    } else if (command instanceof ClientStatement.SetOption set) {
      session.options.set(set.name(), set.value());
      session.replies.complete(set.tag());
    } else if (command instanceof ClientStatement.ShowOption show) {
      byte[] value = session.wire.charset().encode(session.options.show(show.name()));
      portal.ran(1, List.of(Collections.singletonList(value)));
    } else if (command instanceof ClientStatement.Copy copy) {
      new Copying(session).run(copy, last);
    } else {
      session.replies.complete("SET");
    }
  }

  public static RowDescription shapeOf(ClientStatement.ShowOption show) {
    return RowDescription.ofText(OptionStatements.PREFIX + show.name().toLowerCase(Locale.ROOT));
  }

  /**
   * Lets a statement through to the server.
   *
   * @return null if the proxy has answered it after all
   */
  public @Nullable PendingResponse pass(
      ClientStatement command, List<WireRow> rows, Sending sending)
      throws IOException, DatabaseError {

    if (command instanceof ClientStatement.Other other && answeredHere(other)) {
      return null;
    }
    LoadSession load = session.clientLoad.session();
    if (command instanceof ClientStatement.Other other) {
      if (other.meaning() instanceof Recognised.PassThrough plain
          && plain.effect().compareTo(Recognised.Effect.WRITE) >= 0) {
        session.transactions.forwardingWrite();
        if (plain.openings().stream()
            .anyMatch(words -> ROUTINES.contains(StatementParser.verb(words)))) {
          session.wire.tablesMayChange();
        }
      }
      PendingResponse answer =
          send(
              dev.winnow.internal.session.Command.of(
                  other.sql(), other.meaning(), session.flavor.dialect()),
              sending);
      follow(other, answer);
      return answer;
    }
    if (command instanceof ClientStatement.Insertion) {
      session.transactions.forwardingWrite();
      load.checkStrict(RowBatch.of(rows));
      return send(dev.winnow.internal.session.Command.WRITE, sending);
    }
    return send(sending);
  }

  /** Does not wait for the answer. A failure aborts the transaction, and so shows at its end. */
  private PendingResponse send(dev.winnow.internal.session.Command command, Sending sending)
      throws IOException, DatabaseError {
    Ticket ticket = session.clientLoad.session().before(command);
    PendingResponse answer = send(sending);
    session.clientLoad.session().after(ticket, null);
    return answer;
  }

  private PendingResponse send(Sending sending) throws IOException, DatabaseError {
    session.tellOfRows();
    session.wire.statements.sendDeferred();
    return sending.send();
  }

  /** The server has no intercepted statement until SQL asks for one by name. */
  private boolean answeredHere(ClientStatement.Other other) throws IOException, DatabaseError {
    NamedStatement named =
        other.subject().isEmpty() ? null : session.statements.get(other.subject());
    if (named == null || named.onServer) {
      return false;
    }
    intercept(other);
    if (other.side() == ClientStatement.Side.DEALLOCATES) {
      session.statements.remove(other.subject());
      session.replies.complete("DEALLOCATE");
      return true;
    }
    session.wire.statements.prepare(other.subject(), named.sql(), named.declared);
    named.onServer = true;
    return false;
  }

  private void follow(ClientStatement.Other other, PendingResponse answer)
      throws IOException, DatabaseError {
    ClientStatement.Side side = other.side();
    if (other.meaning() instanceof Recognised.PassThrough plain
        && (plain.effect() == Recognised.Effect.SETTING
            || plain.openings().size() > 1
            || SideEffect.setsInQuery(other.sql()))) {
      spellingInDoubt |= CHANGES_SPELLING.matcher(other.sql()).find();
    }
    if (side == ClientStatement.Side.COPIES) {
      new Copying(session).relayData(answer);
    } else if (side != ClientStatement.Side.NONE && side != ClientStatement.Side.EXECUTES) {
      session.server.await();
      if (answer.error == null) {
        succeeded(other);
      }
    }
  }

  private void succeeded(ClientStatement.Other other) throws DatabaseError {
    ClientStatement.Side side = other.side();
    if (side == ClientStatement.Side.DEALLOCATES) {
      session.statements.remove(other.subject());
    }
    if (side == ClientStatement.Side.DEALLOCATES_ALL || side == ClientStatement.Side.DISCARDS_ALL) {
      session.statements.clearNamed();
      session.wire.statements.invalidate();
    }
    if (side == ClientStatement.Side.DISCARDS_ALL) {
      session.clientLoad.session().reset();
    }
    // The client has its answer, so options that cannot change now are left as they are.
    if ((side == ClientStatement.Side.RESETS_ALL || side == ClientStatement.Side.DISCARDS_ALL)
        && session.clientLoad.session().mayChangeOptions()) {
      session.options.resetAll();
    }
  }
}
