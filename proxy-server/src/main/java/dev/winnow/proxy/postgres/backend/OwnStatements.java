package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.StatementWork;
import dev.winnow.internal.statement.DeferredCommands;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.FrontendWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the proxy's own statements, any number in one round trip, and keeps them out of the client's
 * sight. They go by the extended protocol, in a portal of their own. Most are the unnamed
 * statement, which no view lists and no pooler hands to another client.
 */
public final class OwnStatements {
  private static final String PORTAL = "winnow_0";
  private static final String STATEMENTS_VIEW = "PG_PREPARED_STATEMENT";
  private static final OwnStatement PROCESS =
      OwnStatement.query("SELECT pg_catalog.pg_backend_pid()", false, List.of());

  /** What must be done before the proxy may send a Sync of its own. */
  public interface Guard {
    void beforeOwnStatement() throws DatabaseError;
  }

  private record Preparation(String name, String sql, List<Integer> types) {}

  private final ServerConnection server;
  private final FrontendWriter frontend;
  private final DeferredCommands deferred;
  private final Guard guard;
  private final StatementCache cache = new StatementCache();

  // The name of a statement that is used once. H2 would close the client's portal with an unnamed
  // one.
  private final String scratch;

  // Whether the session on the server is this client's alone; null until that is known.
  private @Nullable Boolean ownSession;
  private StatementCache.@Nullable Key inScratch;
  private boolean tookUnnamed;
  private boolean askedForData;
  private boolean owesBegin;

  OwnStatements(ServerConnection server, DeferredCommands deferred, Guard guard) {
    this.server = server;
    this.frontend = new FrontendWriter(server.out());
    this.deferred = deferred;
    this.guard = guard;
    this.scratch = server.flavor().has(ServerFlavor.Feature.PIPELINING) ? "" : PORTAL;
  }

  /** The server may have dropped the prepared ones, or they may mean something else now. */
  public void invalidate() {
    cache.invalidate();
  }

  /** Drops the prepared ones if a statement of the client's may list or drop them. */
  public void hideFrom(Command command) {
    if (!cache.isEmpty()
        && (!command.work().calls().isEmpty()
            || command.work().targets().contains(StatementWork.UNKNOWN)
            || Mentions.spells(command.sql(), STATEMENTS_VIEW))) {
      cache.invalidate();
    }
  }

  /** Whether the client's unnamed statement is gone from the server. */
  public boolean tookUnnamed() {
    return tookUnnamed;
  }

  public void setTookUnnamed(boolean taken) {
    tookUnnamed = taken;
  }

  /**
   * Prepares the client's unnamed statement again. A failure is that of the client's next message.
   */
  public void restoreUnnamed(String sql, List<Integer> types) throws IOException {
    tookUnnamed = false;
    if (server.expect(new PendingResponse('P').hidden(true).undoneBy(() -> tookUnnamed = true))) {
      frontend.parse("", server.charset().encode(sql), types);
    }
  }

  /** Whether the latest round trip had a COPY that came as far as asking for its data. */
  public boolean askedForData() {
    return askedForData;
  }

  public Exchange run(String command) throws DatabaseError {
    return run(List.of(OwnStatement.command(command)));
  }

  /** Gives one answer for each statement. With none, it sends what is deferred and a Sync. */
  public Exchange run(List<OwnStatement> requests) throws DatabaseError {
    return run(requests, () -> {});
  }

  /**
   * Runs a statement that stands for the client's, and so can be cancelled.
   *
   * @param meanwhile runs once all is sent, before the answer is read
   */
  public Exchange.Answer runForClient(OwnStatement request, Runnable meanwhile)
      throws DatabaseError {
    server.checkCancelled();
    return run(List.of(request), meanwhile).answers().get(0);
  }

  /** Prepares a statement under a name, and gives its parameters' types and its result's shape. */
  public Exchange.Answer prepare(String name, String sql, List<Integer> types)
      throws DatabaseError {
    guard.beforeOwnStatement();
    return exchange(afterDeferred(List.of()), new Preparation(name, sql, types), () -> {})
        .endAnswer("");
  }

  /** The same for one that is not kept. */
  Exchange.Answer describe(String sql, List<Integer> types) throws DatabaseError {
    return prepare(scratch, sql, types);
  }

  /**
   * Takes a plain BEGIN of the client's, which then shares a round trip with its next statement.
   *
   * @return false if it must be run now
   */
  public boolean deferBegin() {
    if (server.status() != 'I'
        || server.unsynced()
        || deferred.any()
        || !server.flavor().has(ServerFlavor.Feature.PIPELINING)) {
      return false;
    }
    deferred.begin();
    server.assumeBegun();
    owesBegin = true;
    return true;
  }

  /** Runs that BEGIN, if it still waits. */
  public void catchUp() throws DatabaseError {
    if (owesBegin) {
      run(List.of());
    }
  }

  /**
   * As {@link #sendDeferred}, before a message of the extended protocol. The client's BEGIN gets no
   * Sync there, so that the server skips the message if it fails.
   */
  public void sendDeferredInPipeline() throws IOException, DatabaseError {
    if (!owesBegin || deferred.setsSavepoint()) {
      sendDeferred();
      return;
    }
    closeEvicted();
    String begin = afterDeferred(List.of()).get(0).sql();
    tookUnnamed = true;
    if (server.expect(new PendingResponse('P').hidden(true))) {
      frontend.parse("", server.charset().encode(begin), List.of());
    }
    if (server.expect(new PendingResponse('B').hidden(true))) {
      frontend.bind("", "", List.of(), Formats.TEXT);
    }
    if (server.expect(new PendingResponse('E').hidden(true))) {
      frontend.execute("");
    }
  }

  /** Sends what must come before any message of the client's. If that fails, the client's does. */
  public void sendDeferred() throws IOException, DatabaseError {
    catchUp();
    if (deferred.any()) {
      send(afterDeferred(List.of()), null, new Exchange(server.notices()));
      return;
    }
    closeEvicted();
  }

  private void closeEvicted() throws IOException {
    for (String name : cache.takeEvicted()) {
      PendingResponse answer = new PendingResponse('C').hidden(true);
      // A later unnamed one would be the client's.
      if (server.expectAside(name.isEmpty() ? answer : answer.undoneBy(() -> cache.close(name)))) {
        frontend.close('S', name);
      }
    }
  }

  private Exchange run(List<OwnStatement> requests, Runnable meanwhile) throws DatabaseError {
    guard.beforeOwnStatement();
    List<OwnStatement> all = afterDeferred(requests);
    int first = all.size() - requests.size();
    boolean asks =
        ownSession == null
            && server.flavor().has(ServerFlavor.Feature.PIPELINING)
            && requests.stream().anyMatch(StatementCache::keeps);
    if (asks) {
      all.add(first, PROCESS);
    }
    Exchange exchange =
        server.flavor().has(ServerFlavor.Feature.PIPELINING)
            ? exchange(all, null, meanwhile)
            : oneByOne(all);
    if (asks) {
      // A pooler makes up the number that it gives at the login.
      byte[] process = Objects.requireNonNull(exchange.answers().get(first).rows().get(0).get(0));
      ownSession =
          new String(process, StandardCharsets.US_ASCII)
              .equals(String.valueOf(server.parameters().process()));
    }
    exchange.answers().subList(0, all.size() - requests.size()).clear();
    return exchange;
  }

  private List<OwnStatement> afterDeferred(List<OwnStatement> requests) {
    List<OwnStatement> all = new ArrayList<>();
    owesBegin = false;
    deferred.take().forEach(command -> all.add(OwnStatement.command(command)));
    all.addAll(requests);
    return all;
  }

  private Exchange oneByOne(List<OwnStatement> requests) throws DatabaseError {
    Exchange all = new Exchange(server.notices());
    for (OwnStatement request : requests) {
      all.answers().addAll(exchange(List.of(request), null, () -> {}).answers());
    }
    return all;
  }

  private Exchange exchange(List<OwnStatement> all, @Nullable Preparation last, Runnable meanwhile)
      throws DatabaseError {
    Exchange exchange = new Exchange(server.notices());
    List<StatementCache.@Nullable Key> parsed;
    try {
      parsed = send(all, last, exchange);
      server.out().flush();
    } catch (IOException broken) {
      throw ServerConnection.lost();
    }
    meanwhile.run();
    server.await();
    askedForData = exchange.askedForData();
    Diagnostic error = exchange.error();
    if (error != null) {
      if (tookUnnamed) {
        cache.close(scratch);
      }
      parsed.stream().skip(exchange.parsed()).filter(Objects::nonNull).forEach(cache::remove);
      if (error.state().equals("26000") || error.state().equals("0A000")) {
        cache.invalidate();
      }
      // The formats fitted the columns that were described.
      if (error.routine().equals("PortalSetResultFormat")) {
        throw ServerError.resultChanged(server.parameters());
      }
      int failed = exchange.answers().size();
      String sql =
          failed < all.size()
              ? all.get(failed).numbered(server.parameters().textRules().syntax())
              : last == null ? "" : last.sql();
      throw ServerError.of(error, server.parameters(), sql);
    }
    exchange.checkSize();
    return exchange;
  }

  /** Gives one entry for each Parse: the key under which its statement is kept, if it is. */
  private List<StatementCache.@Nullable Key> send(
      List<OwnStatement> requests, @Nullable Preparation last, Exchange exchange)
      throws IOException {
    PendingResponse answer = new PendingResponse('S').hidden(true);
    answer.exchange = exchange;
    server.expect(answer);
    for (String name : cache.takeEvicted()) {
      frontend.close('S', name);
    }
    // After a failure the last portal is still there.
    frontend.close('P', PORTAL);
    List<StatementCache.@Nullable Key> parsed = new ArrayList<>();
    for (OwnStatement request : requests) {
      Formats results = request.results();
      String name = prepared(request, parsed);
      frontend.bind(PORTAL, name, request.arguments(), results == null ? Formats.TEXT : results);
      if (results != null) {
        frontend.describe('P', PORTAL);
      }
      frontend.execute(PORTAL);
      if (request.data() != null) {
        frontend.copy(request.data());
      }
      frontend.close('P', PORTAL);
    }
    if (last != null) {
      parse(last.name(), last.sql(), new StatementCache.Key(last.sql(), last.types()));
      frontend.describe('S', last.name());
    }
    if (inScratch != null) {
      frontend.close('S', scratch);
      inScratch = null;
    }
    server.out().message('S');
    return parsed;
  }

  private String prepared(OwnStatement request, List<StatementCache.@Nullable Key> parsed)
      throws IOException {
    StatementCache.Key key = new StatementCache.Key(request.sql(), request.types());
    boolean kept = Boolean.TRUE.equals(ownSession) && StatementCache.keeps(request);
    String name = kept ? cache.find(key) : key.equals(inScratch) ? scratch : null;
    if (name == null) {
      name = kept ? cache.add(key) : scratch;
      parse(name, request.numbered(server.parameters().textRules().syntax()), key);
      parsed.add(kept ? key : null);
    }
    return name;
  }

  private void parse(String name, String sql, StatementCache.Key key) throws IOException {
    if (name.equals(scratch)) {
      if (!name.isEmpty()) {
        frontend.close('S', name);
      }
      inScratch = key;
      tookUnnamed |= name.isEmpty();
    }
    frontend.parse(name, server.charset().encode(sql), key.types());
  }
}
