package dev.winnow.proxy.postgres.protocol;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.proxy.postgres.backend.OwnStatements;
import dev.winnow.proxy.postgres.backend.PendingResponse;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.client.StatementLocation;
import dev.winnow.proxy.postgres.execution.InsertPipeline;
import dev.winnow.proxy.postgres.execution.NameRegistry;
import dev.winnow.proxy.postgres.execution.ParsedStatement;
import dev.winnow.proxy.postgres.execution.Portal;
import dev.winnow.proxy.postgres.execution.StatementDescriber;
import dev.winnow.proxy.postgres.execution.StatementRunner;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.FrontendMessages;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.StatementParser;
import dev.winnow.proxy.rows.TextRules;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers Parse, Bind, Describe, Execute and Close. The server does not get those of a statement
 * that is intercepted, since it would fail the whole transaction for one bad value in them. All
 * others are forwarded without waiting, and what they do to the client's names is taken back if the
 * server fails or skips them.
 */
public final class ExtendedProtocol {
  private static final Replies.Writing PARSED = out -> out.message('1');
  private static final Replies.Writing BOUND = out -> out.message('2');
  private static final Replies.Writing CLOSED = out -> out.message('3');

  /** Notes what a message does to the client's names, and gives what takes that back. */
  private interface Change {
    Runnable make() throws DatabaseError;
  }

  private final StatementParser parser;
  private final StatementRunner runner;
  private final NameRegistry<ParsedStatement> statements;
  private final NameRegistry<Portal> portals;
  private final InsertPipeline inserts;
  private final StatementDescriber describer;
  private final PostgresBackend backend;
  private final LoadSession load;
  private final Replies replies;

  public ExtendedProtocol(
      StatementParser parser,
      StatementRunner runner,
      InsertPipeline inserts,
      StatementDescriber describer,
      PostgresBackend backend,
      LoadSession load,
      Replies replies) {
    this.parser = parser;
    this.runner = runner;
    this.statements = runner.statements();
    this.portals = runner.portals();
    this.inserts = inserts;
    this.describer = describer;
    this.backend = backend;
    this.load = load;
    this.replies = replies;
  }

  /** It may wait for the client's next message, since a Bind, a Flush or a Sync is due. */
  public void parse(byte[] message, MessageReader client) throws IOException, DatabaseError {
    FrontendMessages.Parse parse = FrontendMessages.Parse.read(message);
    TextRules textRules = runner.textRules();
    String sql = textRules.charset().decode(parse.sql());
    ClientStatement statement = parser.prepared(sql, textRules);
    replies.setLocation(new StatementLocation(sql, 0));
    boolean intercepted = runner.intercepts(statement);
    ParsedStatement parsed =
        new ParsedStatement(parser, sql, textRules, statement, parse.types(), intercepted);
    ParsedStatement namesake = parse.name().isEmpty() ? null : statements.get(parse.name());
    if (!intercepted && (namesake == null || namesake.onServer())) {
      forward('P', message, () -> prepared(parse.name(), parsed));
      return;
    }
    runner.beforeAnswer(statement);
    if (namesake != null) {
      throw DatabaseError.own(
          "42P05", "prepared statement \"" + parse.name() + "\" already exists");
    }
    if (statement instanceof ClientStatement.Insertion insertion) {
      backend.invalidateIfStale();
      // Only one that is like an earlier one, and is run at once, may show its faults as it runs.
      if (!(parse.name().isEmpty() && inserts.knows(insertion.insert()) && client.peek() == 'B')) {
        parsed.describe(describer);
      }
    }
    inserts.reply(PARSED, statements.put(parse.name(), parsed));
  }

  public void bind(byte[] message) throws IOException, DatabaseError {
    FrontendMessages.Bind bind = FrontendMessages.Bind.read(message);
    ParsedStatement parsed = statement(bind.statement());
    Portal namesake = bind.portal().isEmpty() ? null : portals.get(bind.portal());
    if (namesake != null && namesake.intercepted()) {
      throw DatabaseError.own("42P03", "cursor \"" + bind.portal() + "\" already exists");
    }
    Portal portal = parsed == null ? Portal.unknown() : bind(parsed, bind);
    if (portal.intercepted()) {
      inserts.reply(BOUND, portals.put(bind.portal(), portal));
    } else {
      restoreUnnamed(bind.statement(), parsed);
      forward('B', message, () -> portals.put(bind.portal(), portal));
    }
  }

  public void describe(byte[] message) throws IOException, DatabaseError {
    FrontendMessages.Subject subject = FrontendMessages.Subject.read(message);
    Portal portal = subject.portal() ? portal(subject.name()) : null;
    ParsedStatement parsed = subject.portal() ? null : statement(subject.name());
    if (portal != null && portal.intercepted()) {
      runner.beforeAnswer(portal.statement());
      inserts.reply(portal.describe(describer), null);
    } else if (parsed != null && parsed.intercepted()) {
      replies.setLocation(new StatementLocation(parsed.sql(), 0));
      runner.beforeAnswer(parsed.statement());
      StatementDescriber.Description description = parsed.describe(describer);
      inserts.reply(Replies.parameterTypes(description.types()), null);
      inserts.reply(Replies.description(description.shape(), Formats.TEXT), null);
    } else {
      restoreUnnamed(subject.name(), parsed);
      forward('D', message, null);
    }
  }

  public void execute(byte[] message) throws IOException, DatabaseError {
    FrontendMessages.Execute execute = FrontendMessages.Execute.read(message);
    Portal portal = portal(execute.portal());
    if (!portal.intercepted()) {
      inserts.run(false);
      runner.forward(portal, new PendingResponse('E'), message);
      return;
    }
    runner.beforeAnswer(portal.statement());
    if (!portal.started() && portal.statement() instanceof ClientStatement.Insertion insertion) {
      runner.checkSettingsKept(portal);
      inserts.add(portal, execute.limit(), new StatementLocation(insertion.sql(), 0));
      return;
    }
    inserts.run(false);
    if (!portal.started()) {
      if (portal.statement() instanceof ClientStatement.Copy copy) {
        runner.expect(List.of(copy.plain().command().sql()));
      }
      // As on the server, a pipeline is no transaction block for SET LOCAL.
      runner.answer(portal, portal.statement() instanceof ClientStatement.SetOption);
    } else if (!portal.returnsRows()) {
      throw DatabaseError.own("55000", "portal \"" + execute.portal() + "\" cannot be run");
    }
    if (portal.returnsRows()) {
      portal.fetch(execute.limit(), replies);
    }
  }

  public void close(byte[] message) throws IOException, DatabaseError {
    FrontendMessages.Subject subject = FrontendMessages.Subject.read(message);
    Portal portal = subject.portal() ? portals.get(subject.name()) : null;
    ParsedStatement parsed = subject.portal() ? null : statements.get(subject.name());
    NameRegistry<?> names = subject.portal() ? portals : statements;
    if ((portal != null && portal.intercepted()) || (parsed != null && !parsed.onServer())) {
      if (inserts.empty()) {
        backend.server().settle();
      }
      inserts.reply(CLOSED, names.remove(subject.name()));
    } else {
      forward('C', message, () -> names.remove(subject.name()));
    }
  }

  /** Notes a statement that the server is about to get, and gives what takes that back. */
  private Runnable prepared(String name, ParsedStatement parsed) throws DatabaseError {
    Runnable undo = statements.put(name, parsed);
    OwnStatements own = backend.statements();
    if (!name.isEmpty() || !own.tookUnnamed()) {
      return undo;
    }
    own.setTookUnnamed(false);
    return () -> {
      undo.run();
      own.setTookUnnamed(true);
    };
  }

  private void restoreUnnamed(String name, @Nullable ParsedStatement parsed)
      throws IOException, DatabaseError {
    if (name.isEmpty() && parsed != null) {
      inserts.run(false);
      backend.statements().sendDeferredInPipeline();
      parsed.restoreUnnamed(backend.statements());
    }
  }

  private Portal bind(ParsedStatement parsed, FrontendMessages.Bind bind)
      throws IOException, DatabaseError {
    replies.setLocation(new StatementLocation(parsed.sql(), 0));
    if (parsed.intercepted()) {
      runner.beforeAnswer(parsed.statement());
      runner.checkReadsAlike(parsed.sql(), parsed.textRules());
    } else if (parsed.statement() instanceof ClientStatement.Forwarded forwarded
        && (!forwarded.command().plainRead() || load.watches(forwarded.command()))) {
      inserts.run(false);
      runner.prepare(forwarded.command());
      load.prepareFor(forwarded.command());
      load.checkUpdate(forwarded.command(), at -> parsed.value(at, bind, describer));
    }
    return parsed.bind(bind, describer);
  }

  /** Null for a name that only the server may know. Its unnamed one may be out of date. */
  private @Nullable ParsedStatement statement(String name) throws DatabaseError {
    ParsedStatement statement = statements.get(name);
    if (statement == null && name.isEmpty()) {
      throw DatabaseError.own("26000", "unnamed prepared statement does not exist");
    }
    return statement;
  }

  private Portal portal(String name) throws DatabaseError {
    Portal portal = portals.get(name);
    if (portal == null && name.isEmpty()) {
      throw DatabaseError.own("34000", "portal \"\" does not exist");
    }
    return portal == null ? Portal.unknown() : portal;
  }

  private void forward(int type, byte[] message, @Nullable Change change)
      throws IOException, DatabaseError {
    inserts.run(false);
    backend.statements().sendDeferredInPipeline();
    PendingResponse answer = new PendingResponse(type);
    backend.server().send(change == null ? answer : answer.undoneBy(change.make()), message);
  }
}
