package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.session.Arrival;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Ticket;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.load.ShownTable;
import dev.winnow.proxy.postgres.backend.PendingResponse;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.client.StatementLocation;
import dev.winnow.proxy.postgres.copy.CopyIn;
import dev.winnow.proxy.postgres.copy.CopyRefusals;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.ClientStatement.Forwarded;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a client's statements for both protocols, apart from intercepted inserts, which go to the
 * {@link InsertPipeline}. A statement is either answered by the proxy or forwarded. Forwarding does
 * not wait for the answer: a failure aborts the transaction, and so shows at its end.
 *
 * <p>It keeps the client's statements and portals, since SQL and the end of a transaction drop them
 * as well as messages do.
 */
public final class StatementRunner {
  private final PostgresBackend backend;
  private final ServerConnection server;
  private final LoadSession load;
  private final Replies replies;
  private final Transactions transactions;
  private final InsertPipeline inserts;
  private final ClientLoad clientLoad;
  private final CopyIn copies;
  private final CopyRefusals refusals;
  private final NameRegistry<ParsedStatement> statements =
      new NameRegistry<>("statements", ParsedStatement::weight);
  private final NameRegistry<Portal> portals = new NameRegistry<>("portals", Portal::weight);
  // Portals that had yet to run when a setting changed.
  private final Set<Portal> outdated = new HashSet<>();
  private boolean textRulesMayHaveChanged;

  /** Sends a statement to the server, and gives the answer that is then owed. */
  private interface Sender {
    PendingResponse send() throws IOException;
  }

  public StatementRunner(
      PostgresBackend backend,
      ClientLoad clientLoad,
      Replies replies,
      Transactions transactions,
      InsertPipeline inserts,
      CopyIn copies,
      CopyRefusals refusals) {
    this.refusals = refusals;
    this.backend = backend;
    this.server = backend.server();
    this.load = clientLoad.session();
    this.replies = replies;
    this.transactions = transactions;
    this.inserts = inserts;
    this.clientLoad = clientLoad;
    this.copies = copies;
  }

  public NameRegistry<ParsedStatement> statements() {
    return statements;
  }

  public NameRegistry<Portal> portals() {
    return portals;
  }

  /** Names the statement that runs next, and those of the same message that follow it. */
  public void expect(List<String> texts) {
    refusals.expect(texts);
  }

  /** The rules for the client's next text. The server reports a change only at a Sync. */
  public TextRules textRules() throws DatabaseError {
    if (textRulesMayHaveChanged) {
      server.settle();
      if (server.unsynced()) {
        backend.statements().run(List.of());
      }
      textRulesMayHaveChanged = false;
    }
    return server.parameters().textRules();
  }

  /** Fails if a text that came under earlier rules would mean something else if sent now. */
  public void checkReadsAlike(String sql, TextRules earlier) throws DatabaseError {
    TextRules now = textRules();
    WireCharset charset = now.charset();
    boolean losesCharacters =
        !charset.equals(earlier.charset())
            && WireCharset.isText(sql)
            && !charset.decode(charset.encode(sql)).equals(sql);
    if (losesCharacters || (!now.syntax().equals(earlier.syntax()) && sql.indexOf('\\') >= 0)) {
      throw DatabaseError.refused(
          "This statement was sent before client_encoding or standard_conforming_strings changed,"
              + " and would now mean something else. Send or prepare it after the change.");
    }
  }

  /**
   * Whether the proxy answers for a portal that is all of its Query, so that the load can judge its
   * rows now, or end the transaction that it needs in order to undo them.
   */
  public boolean interceptsAlone(Portal portal) throws DatabaseError {
    return portal.intercepted()
        && (portal.rows().isEmpty()
            || load.intercepts(RowBatch.of(portal.rows()), Arrival.LAST)
            || load.watches(Command.of(portal.rows().get(0).insert().text())));
  }

  /** The server would have read its parameters at the Bind, and reads them only now. */
  public void checkSettingsKept(Portal insert) throws DatabaseError {
    if (!outdated.isEmpty() && outdated.contains(insert)) {
      throw DatabaseError.refused(
          "A setting has changed since this insert was bound, and its values might now be read otherwise. Bind it after the change.");
    }
  }

  /** Whether the proxy answers for a statement. */
  public boolean intercepts(ClientStatement statement) throws DatabaseError {
    if (statement instanceof ClientStatement.Insertion insertion) {
      return load.covers(insertion.insert().table());
    }
    return !(statement instanceof Forwarded forwarded)
        || server.flavor().lacksSetting(forwarded.command().sql());
  }

  /**
   * Comes before the proxy answers any message about a statement, and fails if the server would.
   */
  public void beforeAnswer(ClientStatement statement) throws DatabaseError {
    if (inserts.empty()) {
      transactions.beforeOwnWork();
    }
    if (server.status() == 'E' && !Transactions.recovers(statement)) {
      throw DatabaseError.own(
          "25P02",
          "current transaction is aborted, commands ignored until end of transaction block");
    }
    if (statement instanceof ClientStatement.Unsupported unsupported) {
      throw DatabaseError.misconfigured(unsupported.reason());
    }
  }

  /**
   * Runs an intercepted statement that is no insert. Its rows, if any, wait in the portal.
   *
   * @param last whether an implicit transaction ends with it
   */
  public void answer(Portal portal, boolean last) throws IOException, DatabaseError {
    ClientStatement statement = portal.statement();
    portal.start();
    if (statement instanceof ClientStatement.Control control) {
      try {
        transactions.control(control);
      } finally {
        if (Transactions.recovers(control)) {
          backend.tablesMayChange();
        }
        if (!backend.inTransaction()) {
          portals.clear();
        }
      }
    } else if (statement instanceof ClientStatement.SetOption set) {
      set(set, last);
    } else if (statement instanceof ClientStatement.ShowOption show) {
      show(show, portal);
    } else if (statement instanceof ClientStatement.Copy copy) {
      copy(copy, last);
    } else {
      replies.complete("SET");
    }
  }

  /** Begins the implicit transaction that the load needs in order to undo a portal's statement. */
  public void prepare(Portal portal) throws DatabaseError {
    if (!portal.intercepted()) {
      prepare(
          portal.statement() instanceof Forwarded statement ? statement.command() : Command.WRITE);
    }
  }

  /** The same for a command. */
  public void prepare(Command command) throws DatabaseError {
    if (load.watches(command)) {
      // A BEGIN of the proxy's comes with a Sync, which would revive a pipeline that has failed.
      server.settle();
      transactions.openImplicit();
      load.prepareFor(command);
    }
  }

  /**
   * Forwards the message that runs a portal.
   *
   * @return false if the proxy has answered it after all
   */
  public boolean forward(Portal portal, PendingResponse answer, byte[] message)
      throws IOException, DatabaseError {
    Sender sender = () -> server.send(answer, message);
    if (portal.started()) {
      send(Command.READ, sender);
    } else if (!(portal.statement() instanceof Forwarded statement)) {
      load.beforeDirect(RowBatch.of(portal.rows()));
      send(Command.of(portal.rows().get(0).insert().text()), sender);
    } else if (deallocatedHere(statement)) {
      return false;
    } else {
      forward(statement, sender);
    }
    portal.start();
    return true;
  }

  /** Forwards a statement that is a part of a Query's implicit transaction, and waits for it. */
  public void forwardPart(Portal portal, String sql) throws IOException, DatabaseError {
    server.settle();
    transactions.openImplicit();
    PendingResponse answer =
        new PendingResponse('Q').hidden(true).shiftedBy(replies.location().before());
    if (forward(portal, answer, server.charset().encode(sql + "\0"))) {
      server.settle(answer);
      // A server may commit at a definition. What follows then needs a new transaction.
      if (server.status() == 'I') {
        load.commitOwn();
      }
    }
  }

  /** Comes after a pipeline or a Query. An idle client must not keep its last rows in memory. */
  public void clientIdle() throws DatabaseError {
    replies.setLocation(StatementLocation.NONE);
    refusals.expect(List.of());
    transactions.clientIdle();
    Portal unnamed = portals.get("");
    if (!backend.inTransaction()) {
      portals.clear();
      outdated.clear();
      backend.tablesMayChange();
      clientLoad.idle();
    } else if (unnamed != null && unnamed.spent()) {
      portals.remove("");
    }
  }

  /** Outside a transaction block the server would only warn, and the options would be lost. */
  private void set(ClientStatement.SetOption set, boolean alone) throws IOException, DatabaseError {

    if (!set.local()) {
      clientLoad.set(set.name(), set.value());
    } else if (alone && !inBlock()) {
      throw DatabaseError.own(
          "25P01",
          "SET LOCAL holds for one transaction, and none is open. Send it after BEGIN, or use SET for the whole connection.");
    } else {
      transactions.openImplicit();
      clientLoad.openScope(Collections.singletonMap(set.name(), set.value()));
    }
    replies.rowNotices();
    replies.complete(set.tag());
  }

  private void show(ClientStatement.ShowOption show, Portal portal)
      throws IOException, DatabaseError {
    ShownTable table = clientLoad.show(show.name());
    if (table.warning() != null) {
      replies.warning(table.warning());
    }
    RowDescription shape = show.shape();
    List<List<byte @Nullable []>> rows = new ArrayList<>();
    for (List<@Nullable Object> values : table.rows()) {
      List<byte @Nullable []> row = new ArrayList<>();
      for (Object value : values) {
        int at = row.size();
        row.add(
            value == null
                ? null
                : Values.encode(
                    shape.type(at), portal.results().binary(at), value, server.charset()));
      }
      rows.add(row);
    }
    portal.ran(rows.size(), rows);
  }

  /** Whether the client has begun a transaction. */
  private boolean inBlock() {
    return backend.inTransaction() && !load.ownsTransaction();
  }

  private void copy(ClientStatement.Copy copy, boolean last) throws IOException, DatabaseError {
    if (!last) {
      transactions.openImplicit();
    }
    if (!copies.run(copy)) {
      PendingResponse answer =
          new PendingResponse('Q')
              .hidden(true)
              .shiftedBy(replies.location().before())
              .asksFirst(refusals.alwaysAsks());
      forward(
          copy.plain(),
          () -> {
            backend.statements().setTookUnnamed(true);
            return server.send(answer, server.charset().encode(copies.textOf(copy) + "\0"));
          });
      refusals.asked();
      server.settle(answer);
    }
  }

  /** The server has no intercepted statement until SQL executes one by name. */
  private boolean deallocatedHere(Forwarded statement) throws IOException, DatabaseError {
    ParsedStatement named =
        statement.subject().isEmpty() ? null : statements.get(statement.subject());
    if (named == null || named.onServer()) {
      return false;
    }
    beforeAnswer(statement);
    if (statement.kind() != Forwarded.Kind.DEALLOCATE) {
      named.prepareOnServer(backend.statements(), statement.subject());
      return false;
    }
    statements.remove(statement.subject());
    replies.complete("DEALLOCATE");
    return true;
  }

  private void forward(Forwarded statement, Sender sender) throws IOException, DatabaseError {
    if (statement.kind() == Forwarded.Kind.RESET_ALL) {
      server.settle();
      clientLoad.options().checkResettable();
    }
    Command command = statement.command();
    clientLoad.migrations().hear(command.sql());
    PendingResponse answer = send(command, sender);
    if (command.has(SideEffect.CHANGES_SETTING)) {
      outdated.clear();
      portals.values().stream()
          .filter(portal -> portal.intercepted() && !portal.started())
          .forEach(outdated::add);
    }
    // The syntax of other databases has modes too, for which no pipeline need wait here.
    textRulesMayHaveChanged |=
        command.has(SideEffect.CHANGES_ENCODING)
            || (command.has(SideEffect.CHANGES_SYNTAX)
                && Mentions.of(command.sql(), command.syntax()).hasPart("STANDARD_CONFORMING"));
    switch (statement.kind()) {
      case OTHER -> {}
      case ROUTINE -> backend.tablesMayChange();
      case COPY -> server.relayCopyData(answer);
      default -> {
        server.await();
        if (!answer.failed()) {
          discard(statement);
        }
      }
    }
  }

  private PendingResponse send(Command command, Sender sender) throws IOException, DatabaseError {
    prepare(command);
    Ticket ticket = command.plainRead() && !load.watches(command) ? null : load.before(command);
    if (ticket == null && load.followsReads()) {
      load.beforeRead(command);
    }
    replies.rowNotices();
    backend.statements().hideFrom(command);
    backend.statements().sendDeferred();
    PendingResponse answer = sender.send();
    if (!backend.inTransaction()) {
      transactions.sentOutside(command);
    }
    if (ticket != null) {
      load.after(ticket, null);
    }
    return answer;
  }

  /** Drops from the proxy what a DEALLOCATE, RESET or DISCARD has dropped from the server. */
  private void discard(Forwarded statement) throws DatabaseError {
    Forwarded.Kind kind = statement.kind();
    boolean all = kind == Forwarded.Kind.DISCARD_ALL;
    if (kind == Forwarded.Kind.DEALLOCATE) {
      statements.remove(statement.subject());
    } else if (all || kind == Forwarded.Kind.DEALLOCATE_ALL) {
      statements.clearNamed();
      backend.statements().invalidate();
    }
    // Pools that keep their prepared statements reset a session by RESET ALL.
    if (all
        || (kind == Forwarded.Kind.RESET_ALL
            && !inBlock()
            && !load.active()
            && !clientLoad.inScope())) {
      if (load.ownsTransaction()) {
        load.checkCommit();
      }
      clientLoad.reset();
    } else if (kind == Forwarded.Kind.RESET_ALL) {
      clientLoad.options().reset();
    }
  }
}
