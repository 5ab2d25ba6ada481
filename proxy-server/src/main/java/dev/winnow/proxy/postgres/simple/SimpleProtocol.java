package dev.winnow.proxy.postgres.simple;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.proxy.postgres.ClientSession;
import dev.winnow.proxy.postgres.backend.PendingResponse;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.backend.ServerFlavor;
import dev.winnow.proxy.postgres.client.StatementLocation;
import dev.winnow.proxy.postgres.execution.Portal;
import dev.winnow.proxy.postgres.execution.StatementRunner;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.MessageBody;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.StatementParser;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.rows.WireRow;
import java.io.IOException;
import java.util.List;

/** Answers Query messages. */
public final class SimpleProtocol {
  private final ClientSession session;

  public SimpleProtocol(ClientSession session) {
    this.session = session;
  }

  /**
   * False if the text went to the server as it is, so that the server will say when it is ready.
   */
  public boolean run(byte[] message) throws IOException, DatabaseError {
    MessageBody body = new MessageBody(message);
    body.passText();
    body.end();
    session.statements.remove("");
    session.portals.remove("");
    TextRules textRules = session.runner.spelling();
    String sql = textRules.charset().decode(message, 0, message.length - 1);
    Recognised meaning = Recogniser.recognise(sql, textRules.syntax(), false);
    if (StatementParser.needsSplitting(sql, meaning)) {
      runEach(sql, textRules);
      return true;
    }
    ClientStatement command = StatementParser.of(sql, meaning, textRules);
    session.location = new StatementLocation(sql, 0);
    if (session.runner.intercepts(command) || session.wire.ownTransaction()) {
      run(command, true);
      return true;
    }
    session.replies.summary();
    PendingResponse answer =
        session.runner.pass(command, rowsOf(command), () -> forward('Q', message, false));
    if (answer != null) {
      session.transactions.forwardingEnd();
    }
    return answer == null;
  }

  /** Relays a FunctionCall, by which large objects are written; false as for {@link #run}. */
  public boolean callFunction(byte[] message) throws IOException, DatabaseError {
    boolean part = session.wire.ownTransaction();
    session.location = StatementLocation.NONE;
    session.runner.pass(StatementParser.UNKNOWN, List.of(), () -> forward('F', message, part));
    return part;
  }

  private void runEach(String sql, TextRules sent) throws IOException, DatabaseError {
    List<String> statements = Recogniser.split(sql, sent.syntax());
    int at = 0;
    int before = 0;
    for (int i = 0; i < statements.size(); i++) {
      String statement = statements.get(i);
      int start = sql.indexOf(statement, at);
      before += sql.codePointCount(at, start);
      session.runner.checkReadsAlike(statement, sent);
      TextRules textRules = session.runner.spelling();
      ClientStatement command =
          StatementParser.of(
              statement, Recogniser.recognise(statement, textRules.syntax(), false), textRules);
      session.location = new StatementLocation(statement, before);
      run(command, i == statements.size() - 1);
      at = start + statement.length();
      before += statement.codePointCount(0, statement.length());
    }
  }

  /** Runs the statement at the session's place. */
  private void run(ClientStatement command, boolean last) throws IOException, DatabaseError {
    StatementLocation location = session.location;
    boolean intercepted = session.runner.intercepts(command);
    Portal portal = new Portal(command, intercepted, List.of(), rowsOf(command), Formats.TEXT);
    if (intercepted && command instanceof ClientStatement.Insertion) {
      session.runner.intercept(command);
      session.inserts.add(portal, location);
      return;
    }
    session.inserts.run(false);
    session.location = location;
    if (!intercepted) {
      runOnServer(portal, location);
      return;
    }
    session.runner.intercept(command);
    session.runner.run(portal, last);
    if (command instanceof ClientStatement.ShowOption show) {
      session.replies.describe(StatementRunner.shapeOf(show), Formats.TEXT);
      portal.fetch(0, session.replies);
    }
  }

  private void runOnServer(Portal portal, StatementLocation location)
      throws IOException, DatabaseError {
    session.server.settle();
    session.transactions.openImplicit();
    byte[] message = session.wire.charset().encode(location.sql() + "\0");
    PendingResponse answer =
        session.runner.pass(portal.command, portal.rows, () -> forward('Q', message, true));
    session.server.await();
    if (answer != null && answer.error != null) {
      throw ServerError.of(answer.error, session.wire.charset(), null);
    }
    if (session.flavor == ServerFlavor.H2 && session.server.status() == 'I') {
      // H2 commits at a definition.
      session.clientLoad.session().commitOwn();
    }
  }

  private PendingResponse forward(int type, byte[] message, boolean part) throws IOException {
    PendingResponse answer = new PendingResponse(PendingResponse.Kind.QUERY);
    answer.hidden = part;
    answer.shift = session.location.before();
    session.server.send(type, message, answer);
    return answer;
  }

  private static List<WireRow> rowsOf(ClientStatement command) {
    return command instanceof ClientStatement.Insertion insertion
        ? insertion.insert().rows(List.of())
        : List.of();
  }
}
