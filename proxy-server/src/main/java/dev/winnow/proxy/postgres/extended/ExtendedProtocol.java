package dev.winnow.proxy.postgres.extended;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.ClientSession;
import dev.winnow.proxy.postgres.backend.PendingResponse;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.client.StatementLocation;
import dev.winnow.proxy.postgres.execution.Descriptions;
import dev.winnow.proxy.postgres.execution.NameRegistry;
import dev.winnow.proxy.postgres.execution.NamedStatement;
import dev.winnow.proxy.postgres.execution.Portal;
import dev.winnow.proxy.postgres.execution.StatementRunner;
import dev.winnow.proxy.postgres.message.ClientMessages;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.StatementParser;
import dev.winnow.proxy.rows.TextRules;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers Parse, Bind, Describe, Execute and Close. The server does not get those of a statement
 * that is intercepted, since it would fail the whole transaction for one bad value in them.
 */
public final class ExtendedProtocol {
  private static final Replies.Writing PARSED = out -> out.message('1');
  private static final Replies.Writing BOUND = out -> out.message('2');
  private static final Replies.Writing CLOSED = out -> out.message('3');
  private static final Replies.Writing NO_DATA = out -> out.message('n');

  private final ClientSession session;
  private final StatementParser parser = new StatementParser();

  public ExtendedProtocol(ClientSession session) {
    this.session = session;
  }

  public void parse(byte[] message) throws IOException, DatabaseError {
    ClientMessages.Parse parse = ClientMessages.Parse.read(message);
    TextRules textRules = session.runner.spelling();
    String sql = textRules.charset().decode(parse.sql());
    ClientStatement command = parser.prepared(sql, textRules);
    session.location = new StatementLocation(sql, 0);
    NamedStatement statement =
        new NamedStatement(
            sql, textRules, command, parse.types(), session.runner.intercepts(command));
    if (statement.intercepted) {
      session.runner.intercept(command);
    }
    NamedStatement namesake = parse.name().isEmpty() ? null : session.statements.get(parse.name());
    if (namesake != null && (statement.intercepted || !namesake.onServer)) {
      session.runner.intercept(command);
      throw DatabaseError.own(
          "42P05", "prepared statement \"" + parse.name() + "\" already exists");
    }
    if (!statement.intercepted) {
      forward(
          'P',
          message,
          PendingResponse.Kind.PARSE,
          () -> session.statements.put(parse.name(), statement));
      return;
    }
    if (command instanceof ClientStatement.Insertion) {
      session.wire.invalidateIfStale();
    }
    // Only one that is like an earlier one, and is run at once, may show its faults as it runs.
    if (command instanceof ClientStatement.Insertion insertion
        && !(parse.name().isEmpty()
            && session.inserts.knows(insertion.insert())
            && session.runsNext())) {
      description(statement);
    }
    session.inserts.reply(PARSED, session.statements.put(parse.name(), statement));
  }

  public void bind(byte[] message) throws IOException, DatabaseError {
    ClientMessages.Bind bind = ClientMessages.Bind.read(message);
    NamedStatement statement = statement(bind.statement());
    Portal namesake = bind.portal().isEmpty() ? null : session.portals.get(bind.portal());
    if (namesake != null && namesake.intercepted) {
      throw DatabaseError.own("42P03", "cursor \"" + bind.portal() + "\" already exists");
    }
    if (statement == null) {
      Portal unknown =
          new Portal(StatementParser.UNKNOWN, false, List.of(), List.of(), Formats.TEXT);
      forward(
          'B',
          message,
          PendingResponse.Kind.BIND,
          () -> session.portals.put(bind.portal(), unknown));
      return;
    }
    session.location = new StatementLocation(statement.sql(), 0);
    if (statement.intercepted) {
      session.runner.intercept(statement.command());
      session.runner.checkReadsAlike(statement.sql(), statement.textRules);
    } else if (statement.command() instanceof ClientStatement.Other other) {
      session.inserts.run(false);
      session
          .clientLoad
          .session()
          .prepareFor(
              dev.winnow.internal.session.Command.of(
                  other.sql(), other.meaning(), session.flavor.dialect()));
    }
    Portal portal = new Binding(session, statement, bind).portal();
    if (statement.intercepted) {
      session.inserts.reply(BOUND, session.portals.put(bind.portal(), portal));
    } else {
      forward(
          'B',
          message,
          PendingResponse.Kind.BIND,
          () -> session.portals.put(bind.portal(), portal));
    }
  }

  public void describe(byte[] message) throws IOException, DatabaseError {
    ClientMessages.Subject subject = ClientMessages.Subject.read(message);
    Portal portal = subject.portal() ? portal(subject.name()) : null;
    NamedStatement statement = subject.portal() ? null : statement(subject.name());
    if (portal != null && portal.intercepted) {
      session.runner.intercept(portal.command);
      if (portal.shape == null && portal.command instanceof ClientStatement.Insertion insertion) {
        portal.shape = session.descriptions.shape(insertion, portal.declared);
      }
      describe(portal.shape, portal.results);
    } else if (statement != null && statement.intercepted) {
      session.location = new StatementLocation(statement.sql(), 0);
      session.runner.intercept(statement.command());
      Descriptions.Description description = description(statement);
      session.inserts.reply(out -> session.replies.parameterTypes(description.types()), null);
      describe(description.shape(), Formats.TEXT);
    } else {
      forward('D', message, PendingResponse.Kind.DESCRIBE, null);
    }
  }

  public void execute(byte[] message) throws IOException, DatabaseError {
    ClientMessages.Execute execute = ClientMessages.Execute.read(message);
    Portal portal = portal(execute.portal());
    if (portal == null || !portal.intercepted) {
      session.inserts.run(false);
      session.runner.pass(
          portal == null
              ? StatementParser.UNKNOWN
              : portal.started ? ClientStatement.Read.INSTANCE : portal.command,
          portal == null ? List.of() : portal.rows,
          () -> send('E', message, new PendingResponse(PendingResponse.Kind.EXECUTE)));
      if (portal != null) {
        portal.started = true;
      }
      return;
    }
    session.runner.intercept(portal.command);
    if (!portal.started && portal.command instanceof ClientStatement.Insertion insertion) {
      session.inserts.add(portal, execute.limit(), new StatementLocation(insertion.sql(), 0));
      return;
    }
    StatementLocation location = session.location;
    session.inserts.run(false);
    session.location = location;
    if (!portal.started) {
      session.runner.run(portal, false);
    } else if (!portal.returnsRows()) {
      throw DatabaseError.own("55000", "portal \"" + execute.portal() + "\" cannot be run");
    }
    if (portal.returnsRows()) {
      portal.fetch(execute.limit(), session.replies);
    }
  }

  public void close(byte[] message) throws IOException, DatabaseError {
    ClientMessages.Subject subject = ClientMessages.Subject.read(message);
    Portal portal = subject.portal() ? session.portals.get(subject.name()) : null;
    NamedStatement statement = subject.portal() ? null : session.statements.get(subject.name());
    NameRegistry<?> names = subject.portal() ? session.portals : session.statements;
    if ((portal != null && portal.intercepted) || (statement != null && !statement.onServer)) {
      if (session.inserts.empty()) {
        session.server.settle();
      }
      session.inserts.reply(CLOSED, names.remove(subject.name()));
    } else {
      forward('C', message, PendingResponse.Kind.CLOSE, () -> names.remove(subject.name()));
    }
  }

  /** The types of a statement's parameters, and its result's shape. */
  Descriptions.Description description(NamedStatement statement) throws DatabaseError {
    Descriptions.Description description = statement.description;
    if (description == null) {
      ClientStatement command = statement.command();
      description =
          command instanceof ClientStatement.Insertion insertion
              ? session.descriptions.of(insertion, statement.declared)
              : new Descriptions.Description(
                  statement.declared,
                  command instanceof ClientStatement.ShowOption show
                      ? StatementRunner.shapeOf(show)
                      : null);
      statement.description = description;
    }
    return description;
  }

  /** Null if the statement returns no rows. */
  @Nullable RowDescription shape(NamedStatement statement) throws DatabaseError {
    return statement.description == null
            && statement.command() instanceof ClientStatement.Insertion insertion
        ? session.descriptions.shape(insertion, statement.declared)
        : description(statement).shape();
  }

  private void describe(@Nullable RowDescription shape, Formats formats)
      throws IOException, DatabaseError {
    session.inserts.reply(shape == null ? NO_DATA : out -> shape.write(out, formats), null);
  }

  /** Null for a name that only the server may know. Its unnamed one may be out of date. */
  private @Nullable NamedStatement statement(String name) throws DatabaseError {
    NamedStatement statement = session.statements.get(name);
    if (statement == null && name.isEmpty()) {
      throw DatabaseError.own("26000", "unnamed prepared statement does not exist");
    }
    return statement;
  }

  private @Nullable Portal portal(String name) throws DatabaseError {
    Portal portal = session.portals.get(name);
    if (portal == null && name.isEmpty()) {
      throw DatabaseError.own("34000", "portal \"\" does not exist");
    }
    return portal;
  }

  /** Notes what a message does to the client's names, and gives what takes that back. */
  private interface Change {
    Runnable make() throws DatabaseError;
  }

  private void forward(int type, byte[] message, PendingResponse.Kind kind, @Nullable Change change)
      throws IOException, DatabaseError {
    session.inserts.run(false);
    session.wire.statements.sendDeferred();
    PendingResponse answer = new PendingResponse(kind);
    send(type, message, change == null ? answer : answer.undoneBy(change.make()));
  }

  private PendingResponse send(int type, byte[] message, PendingResponse answer)
      throws IOException {
    session.server.send(type, message, answer);
    return answer;
  }
}
