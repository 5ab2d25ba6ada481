package dev.winnow.proxy.postgres;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.rows.WireRow;
import java.io.IOException;
import java.util.List;

/** Answers Query messages. */
final class SimpleQueries {
  private final Session session;

  SimpleQueries(Session session) {
    this.session = session;
  }

  /**
   * False if the text went to the server as it is, so that the server will say when it is ready.
   */
  boolean run(byte[] message) throws IOException, DatabaseError {
    Body body = new Body(message);
    body.passText();
    body.end();
    session.statements.remove("");
    session.portals.remove("");
    TextRules textRules = session.actions.spelling();
    String sql = textRules.charset().decode(message, 0, message.length - 1);
    Recognised meaning = Recogniser.recognise(sql, textRules.syntax(), false);
    if (Commands.needsSplitting(sql, meaning)) {
      runEach(sql, textRules);
      return true;
    }
    Command command = Commands.of(sql, meaning, textRules);
    session.place = new Place(sql, 0);
    if (session.actions.intercepts(command) || session.wire.ownTransaction()) {
      run(command, true);
      return true;
    }
    session.replies.summary();
    Expected answer =
        session.actions.pass(command, rowsOf(command), () -> forward('Q', message, false));
    if (answer != null) {
      session.transactions.forwardingEnd();
    }
    return answer == null;
  }

  /** Relays a FunctionCall, by which large objects are written; false as for {@link #run}. */
  boolean callFunction(byte[] message) throws IOException, DatabaseError {
    boolean part = session.wire.ownTransaction();
    session.place = Place.NONE;
    session.actions.pass(Commands.UNKNOWN, List.of(), () -> forward('F', message, part));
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
      session.actions.checkReadsAlike(statement, sent);
      TextRules textRules = session.actions.spelling();
      Command command =
          Commands.of(
              statement, Recogniser.recognise(statement, textRules.syntax(), false), textRules);
      session.place = new Place(statement, before);
      run(command, i == statements.size() - 1);
      at = start + statement.length();
      before += statement.codePointCount(0, statement.length());
    }
  }

  /** Runs the statement at the session's place. */
  private void run(Command command, boolean last) throws IOException, DatabaseError {
    Place place = session.place;
    boolean intercepted = session.actions.intercepts(command);
    Portal portal = new Portal(command, intercepted, List.of(), rowsOf(command), Formats.TEXT);
    if (intercepted && command instanceof Command.Insertion) {
      session.actions.intercept(command);
      session.gathering.add(portal, place);
      return;
    }
    session.gathering.run(false);
    session.place = place;
    if (!intercepted) {
      runOnServer(portal, place);
      return;
    }
    session.actions.intercept(command);
    session.actions.run(portal, last);
    if (command instanceof Command.ShowOption show) {
      session.replies.describe(Actions.shapeOf(show), Formats.TEXT);
      portal.fetch(0, session.replies);
    }
  }

  private void runOnServer(Portal portal, Place place) throws IOException, DatabaseError {
    session.link.settle();
    session.transactions.openImplicit();
    byte[] message = session.wire.charset().encode(place.sql() + "\0");
    Expected answer =
        session.actions.pass(portal.command, portal.rows, () -> forward('Q', message, true));
    session.link.await();
    if (answer != null && answer.error != null) {
      throw ServerError.of(answer.error, session.wire.charset(), null);
    }
    if (session.flavour == Flavour.H2 && session.link.status() == 'I') {
      // H2 commits at a definition.
      session.clientLoad.session().commitOwn();
    }
  }

  private Expected forward(int type, byte[] message, boolean part) throws IOException {
    Expected answer = new Expected(Expected.Kind.QUERY);
    answer.hidden = part;
    answer.shift = session.place.before();
    session.link.send(type, message, answer);
    return answer;
  }

  private static List<WireRow> rowsOf(Command command) {
    return command instanceof Command.Insertion insertion
        ? insertion.insert().rows(List.of())
        : List.of();
  }
}
