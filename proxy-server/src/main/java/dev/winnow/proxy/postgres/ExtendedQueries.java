package dev.winnow.proxy.postgres;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.rows.TextRules;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers Parse, Bind, Describe, Execute and Close. The server does not get those of a statement
 * that is intercepted, since it would fail the whole transaction for one bad value in them.
 */
final class ExtendedQueries {
  private static final Replies.Writing PARSED = out -> out.message('1');
  private static final Replies.Writing BOUND = out -> out.message('2');
  private static final Replies.Writing CLOSED = out -> out.message('3');
  private static final Replies.Writing NO_DATA = out -> out.message('n');

  private final Session session;
  private final Commands commands = new Commands();

  ExtendedQueries(Session session) {
    this.session = session;
  }

  void parse(byte[] message) throws IOException, DatabaseError {
    Requests.Parse parse = Requests.Parse.read(message);
    TextRules textRules = session.actions.spelling();
    String sql = textRules.charset().decode(parse.sql());
    Command command = commands.prepared(sql, textRules);
    session.place = new Place(sql, 0);
    Prepared statement =
        new Prepared(sql, textRules, command, parse.types(), session.actions.intercepts(command));
    if (statement.intercepted) {
      session.actions.intercept(command);
    }
    Prepared namesake = parse.name().isEmpty() ? null : session.statements.get(parse.name());
    if (namesake != null && (statement.intercepted || !namesake.onServer)) {
      session.actions.intercept(command);
      throw DatabaseError.own(
          "42P05", "prepared statement \"" + parse.name() + "\" already exists");
    }
    if (!statement.intercepted) {
      forward(
          'P', message, Expected.Kind.PARSE, () -> session.statements.put(parse.name(), statement));
      return;
    }
    if (command instanceof Command.Insertion) {
      session.wire.parseAfresh();
    }
    // Only one that is like an earlier one, and is run at once, may show its faults as it runs.
    if (command instanceof Command.Insertion insertion
        && !(parse.name().isEmpty()
            && session.gathering.knows(insertion.insert())
            && session.runsNext())) {
      description(statement);
    }
    session.gathering.reply(PARSED, session.statements.put(parse.name(), statement));
  }

  void bind(byte[] message) throws IOException, DatabaseError {
    Requests.Bind bind = Requests.Bind.read(message);
    Prepared statement = statement(bind.statement());
    Portal namesake = bind.portal().isEmpty() ? null : session.portals.get(bind.portal());
    if (namesake != null && namesake.intercepted) {
      throw DatabaseError.own("42P03", "cursor \"" + bind.portal() + "\" already exists");
    }
    if (statement == null) {
      Portal unknown = new Portal(Commands.UNKNOWN, false, List.of(), List.of(), Formats.TEXT);
      forward('B', message, Expected.Kind.BIND, () -> session.portals.put(bind.portal(), unknown));
      return;
    }
    session.place = new Place(statement.sql(), 0);
    if (statement.intercepted) {
      session.actions.intercept(statement.command());
      session.actions.checkReadsAlike(statement.sql(), statement.textRules);
    } else if (statement.command() instanceof Command.Other other) {
      session.gathering.run(false);
      session
          .clientLoad
          .session()
          .prepareFor(
              dev.winnow.internal.session.Command.of(
                  other.sql(), other.meaning(), session.flavour.dialect()));
    }
    Portal portal = new Binding(session, statement, bind).portal();
    if (statement.intercepted) {
      session.gathering.reply(BOUND, session.portals.put(bind.portal(), portal));
    } else {
      forward('B', message, Expected.Kind.BIND, () -> session.portals.put(bind.portal(), portal));
    }
  }

  void describe(byte[] message) throws IOException, DatabaseError {
    Requests.Subject subject = Requests.Subject.read(message);
    Portal portal = subject.portal() ? portal(subject.name()) : null;
    Prepared statement = subject.portal() ? null : statement(subject.name());
    if (portal != null && portal.intercepted) {
      session.actions.intercept(portal.command);
      if (portal.shape == null && portal.command instanceof Command.Insertion insertion) {
        portal.shape = session.descriptions.shape(insertion, portal.declared);
      }
      describe(portal.shape, portal.results);
    } else if (statement != null && statement.intercepted) {
      session.place = new Place(statement.sql(), 0);
      session.actions.intercept(statement.command());
      Descriptions.Description description = description(statement);
      session.gathering.reply(out -> session.replies.parameterTypes(description.types()), null);
      describe(description.shape(), Formats.TEXT);
    } else {
      forward('D', message, Expected.Kind.DESCRIBE, null);
    }
  }

  void execute(byte[] message) throws IOException, DatabaseError {
    Requests.Execute execute = Requests.Execute.read(message);
    Portal portal = portal(execute.portal());
    if (portal == null || !portal.intercepted) {
      session.gathering.run(false);
      session.actions.pass(
          portal == null
              ? Commands.UNKNOWN
              : portal.started ? Command.Read.INSTANCE : portal.command,
          portal == null ? List.of() : portal.rows,
          () -> send('E', message, new Expected(Expected.Kind.EXECUTE)));
      if (portal != null) {
        portal.started = true;
      }
      return;
    }
    session.actions.intercept(portal.command);
    if (!portal.started && portal.command instanceof Command.Insertion insertion) {
      session.gathering.add(portal, execute.limit(), new Place(insertion.sql(), 0));
      return;
    }
    Place place = session.place;
    session.gathering.run(false);
    session.place = place;
    if (!portal.started) {
      session.actions.run(portal, false);
    } else if (!portal.returnsRows()) {
      throw DatabaseError.own("55000", "portal \"" + execute.portal() + "\" cannot be run");
    }
    if (portal.returnsRows()) {
      portal.fetch(execute.limit(), session.replies);
    }
  }

  void close(byte[] message) throws IOException, DatabaseError {
    Requests.Subject subject = Requests.Subject.read(message);
    Portal portal = subject.portal() ? session.portals.get(subject.name()) : null;
    Prepared statement = subject.portal() ? null : session.statements.get(subject.name());
    Names<?> names = subject.portal() ? session.portals : session.statements;
    if ((portal != null && portal.intercepted) || (statement != null && !statement.onServer)) {
      if (session.gathering.empty()) {
        session.link.settle();
      }
      session.gathering.reply(CLOSED, names.remove(subject.name()));
    } else {
      forward('C', message, Expected.Kind.CLOSE, () -> names.remove(subject.name()));
    }
  }

  /** The types of a statement's parameters, and its result's shape. */
  Descriptions.Description description(Prepared statement) throws DatabaseError {
    Descriptions.Description description = statement.description;
    if (description == null) {
      Command command = statement.command();
      description =
          command instanceof Command.Insertion insertion
              ? session.descriptions.of(insertion, statement.declared)
              : new Descriptions.Description(
                  statement.declared,
                  command instanceof Command.ShowOption show ? Actions.shapeOf(show) : null);
      statement.description = description;
    }
    return description;
  }

  /** Null if the statement returns no rows. */
  @Nullable Shape shape(Prepared statement) throws DatabaseError {
    return statement.description == null
            && statement.command() instanceof Command.Insertion insertion
        ? session.descriptions.shape(insertion, statement.declared)
        : description(statement).shape();
  }

  private void describe(@Nullable Shape shape, Formats formats) throws IOException, DatabaseError {
    session.gathering.reply(shape == null ? NO_DATA : out -> shape.write(out, formats), null);
  }

  /** Null for a name that only the server may know. Its unnamed one may be out of date. */
  private @Nullable Prepared statement(String name) throws DatabaseError {
    Prepared statement = session.statements.get(name);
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

  private void forward(int type, byte[] message, Expected.Kind kind, @Nullable Change change)
      throws IOException, DatabaseError {
    session.gathering.run(false);
    session.wire.statements.sendRiders();
    Expected answer = new Expected(kind);
    send(type, message, change == null ? answer : answer.undoneBy(change.make()));
  }

  private Expected send(int type, byte[] message, Expected answer) throws IOException {
    session.link.send(type, message, answer);
    return answer;
  }
}
