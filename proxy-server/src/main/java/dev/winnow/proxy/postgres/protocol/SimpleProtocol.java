package dev.winnow.proxy.postgres.protocol;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.proxy.postgres.backend.PendingResponse;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.client.StatementLocation;
import dev.winnow.proxy.postgres.execution.InsertPipeline;
import dev.winnow.proxy.postgres.execution.Portal;
import dev.winnow.proxy.postgres.execution.StatementRunner;
import dev.winnow.proxy.postgres.message.MessageBody;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.StatementParser;
import dev.winnow.proxy.rows.TextRules;
import java.io.IOException;
import java.util.List;

/**
 * Answers Query messages. One that the proxy has no part in goes to the server as it is. Any other
 * is run statement by statement, as one implicit transaction.
 */
public record SimpleProtocol(
    StatementParser parser,
    SyntaxCheck syntax,
    StatementRunner runner,
    InsertPipeline inserts,
    LoadSession load,
    Replies replies) {

  /** True if the text was relayed as it is, so that the server will say when it is ready. */
  public boolean query(byte[] message) throws IOException, DatabaseError {
    MessageBody body = new MessageBody(message);
    body.passText();
    body.end();
    runner.statements().remove("");
    runner.portals().remove("");
    TextRules textRules = runner.textRules();
    String sql = textRules.charset().decode(message, 0, message.length - 1);
    Recognised meaning = Recogniser.recognise(sql, textRules.syntax(), false);
    if (StatementParser.needsSplitting(sql, meaning)) {
      runEach(sql, textRules);
      return false;
    }
    runner.expect(List.of(sql));
    Portal portal = open(new StatementLocation(sql, 0), meaning, textRules);
    boolean intercepted = runner.interceptsAlone(portal);
    runner.prepare(portal);
    if (intercepted || load.ownsTransaction()) {
      run(portal, true);
      return false;
    }
    replies.summary();
    return runner.forward(portal, new PendingResponse('Q'), message);
  }

  /** Relays a FunctionCall, by which large objects are written; true as for {@link #query}. */
  public boolean functionCall(byte[] message) throws IOException, DatabaseError {
    runner.prepare(Portal.unknown());
    boolean part = load.ownsTransaction();
    replies.setLocation(StatementLocation.NONE);
    runner.forward(Portal.unknown(), new PendingResponse('F').hidden(part), message);
    return !part;
  }

  private void runEach(String sql, TextRules sent) throws IOException, DatabaseError {
    List<String> statements = Recogniser.split(sql, sent.syntax());
    replies.setLocation(new StatementLocation(sql, 0));
    runner.expect(statements);
    syntax.require(sql, statements, sent.syntax());
    int at = 0;
    int before = 0;
    for (int i = 0; i < statements.size(); i++) {
      runner.expect(statements.subList(i, statements.size()));
      String statement = statements.get(i);
      int start = sql.indexOf(statement, at);
      before += sql.codePointCount(at, start);
      runner.checkReadsAlike(statement, sent);
      TextRules textRules = runner.textRules();
      Recognised meaning = Recogniser.recognise(statement, textRules.syntax(), false);
      run(
          open(new StatementLocation(statement, before), meaning, textRules),
          i == statements.size() - 1);
      at = start + statement.length();
      before += statement.codePointCount(0, statement.length());
    }
  }

  private Portal open(StatementLocation location, Recognised meaning, TextRules textRules)
      throws DatabaseError {
    replies.setLocation(location);
    ClientStatement statement = parser.literal(location.sql(), meaning, textRules);
    return new Portal(statement, runner.intercepts(statement));
  }

  private void run(Portal portal, boolean last) throws IOException, DatabaseError {
    if (portal.intercepted() && portal.statement() instanceof ClientStatement.Insertion) {
      runner.beforeAnswer(portal.statement());
      inserts.add(portal, Portal.QUERY, replies.location());
      return;
    }
    inserts.run(false);
    if (!portal.intercepted()) {
      runner.forwardPart(portal, replies.location().sql());
      return;
    }
    runner.beforeAnswer(portal.statement());
    runner.answer(portal, last);
    if (portal.returnsRows()) {
      portal.fetch(Portal.QUERY, replies);
    }
  }
}
