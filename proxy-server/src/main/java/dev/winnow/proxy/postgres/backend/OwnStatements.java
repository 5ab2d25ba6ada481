package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.FrontendWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the proxy's own statements, any number in one round trip. They go by the extended protocol
 * and under names of their own, as anything else would destroy the client's unnamed ones.
 */
public final class OwnStatements {
  /** The name of the statement and of the portal that are used once. */
  public static final String SCRATCH = "winnow_0";

  /** What must be done before the proxy may send a Sync of its own. */
  public interface Guard {
    void beforeOwnStatement() throws DatabaseError;
  }

  final DeferredCommands deferred = new DeferredCommands();
  private final ServerConnection server;
  private final FrontendWriter frontend;
  private final Guard guard;
  private final StatementCache cache = new StatementCache();

  OwnStatements(ServerConnection server, Guard guard) {
    this.server = server;
    this.frontend = new FrontendWriter(server.out);
    this.guard = guard;
  }

  /** The server may have dropped the prepared ones, or they may mean something else now. */
  public void invalidate() {
    cache.invalidate();
  }

  public Exchange.Answer run(OwnStatement request) throws DatabaseError {
    return run(List.of(request)).complete.get(0);
  }

  /** Gives one complete answer for each request. */
  public Exchange run(List<OwnStatement> requests) throws DatabaseError {
    return run(requests, () -> {});
  }

  /** The same, doing other work while the server does its own. */
  public Exchange run(List<OwnStatement> requests, Runnable meanwhile) throws DatabaseError {
    getReady();
    List<OwnStatement> all = deferred.before(requests);
    Exchange exchange =
        server.flavor == ServerFlavor.H2 ? oneByOne(all) : exchange(all, null, meanwhile);
    exchange.complete.subList(0, all.size() - requests.size()).clear();
    return exchange;
  }

  /** Does what must come before any statement, which may open a transaction. */
  public void getReady() throws DatabaseError {
    guard.beforeOwnStatement();
  }

  /** Prepares a statement under a name, and gives its parameters' types and its result's shape. */
  public Exchange.Answer prepare(String name, String sql, List<Integer> types)
      throws DatabaseError {
    getReady();
    return exchange(deferred.before(List.of()), new Preparation(name, sql, types), () -> {})
        .current;
  }

  /** Sends the commands that wait. If one fails, the client's next statement does. */
  public void sendDeferred() throws IOException {
    if (deferred.any()) {
      send(deferred.before(List.of()), null, new Exchange());
    }
  }

  private record Preparation(String name, String sql, List<Integer> types) {}

  /** H2 goes on after an error. No statement is kept for it, so none holds older values. */
  private Exchange oneByOne(List<OwnStatement> requests) throws DatabaseError {
    Exchange all = new Exchange();
    for (OwnStatement request : requests) {
      all.complete.addAll(exchange(List.of(request), null, () -> {}).complete);
    }
    return all;
  }

  private Exchange exchange(List<OwnStatement> all, @Nullable Preparation last, Runnable meanwhile)
      throws DatabaseError {
    Exchange exchange = new Exchange();
    List<StatementCache.@Nullable Key> parsed;
    try {
      parsed = send(all, last, exchange);
      server.out.flush();
    } catch (IOException broken) {
      throw ServerConnection.lost();
    }
    meanwhile.run();
    server.await();
    Diagnostic error = exchange.error;
    if (error != null) {
      for (StatementCache.Key key :
          parsed.subList(Math.min(exchange.parsed, parsed.size()), parsed.size())) {
        if (key != null) {
          cache.remove(key);
        }
      }
      if (error.state().equals("26000") || error.state().equals("0A000")) {
        cache.invalidate();
      }
      // The formats fitted the columns that were described.
      if (error.routine().equals("PortalSetResultFormat")) {
        throw ServerError.resultChanged();
      }
      int failed = exchange.complete.size();
      String sql =
          failed < all.size()
              ? all.get(failed).numbered(server.parameters.textRules().syntax())
              : last == null ? "" : last.sql();
      throw ServerError.of(error, server.parameters.charset(), sql);
    }
    exchange.checkSize();
    return exchange;
  }

  /** Gives one entry for each Parse: the key under which its statement is kept, if it is. */
  private List<StatementCache.@Nullable Key> send(
      List<OwnStatement> requests, @Nullable Preparation last, Exchange exchange)
      throws IOException {
    PendingResponse answer = new PendingResponse(PendingResponse.Kind.SYNC).hidden();
    answer.exchange = exchange;
    server.expect(answer);
    cache.closeEvicted(frontend);
    // After a failure the last portal is still there.
    frontend.close('P', SCRATCH);
    List<StatementCache.@Nullable Key> parsed = new ArrayList<>();
    for (OwnStatement request : requests) {
      Formats results = request.results();
      String name = prepared(request, parsed);
      frontend.bind(SCRATCH, name, request.arguments(), results == null ? Formats.TEXT : results);
      if (results != null) {
        frontend.describe('P', SCRATCH);
      }
      frontend.execute(SCRATCH);
      if (request.data() != null) {
        frontend.copy(request.data());
      }
      frontend.close('P', SCRATCH);
    }
    if (last != null) {
      parse(last.name(), last.sql(), last.types());
      frontend.describe('S', last.name());
    }
    server.out.message('S');
    return parsed;
  }

  private String prepared(OwnStatement request, List<StatementCache.@Nullable Key> parsed)
      throws IOException {
    List<Integer> types = request.types();
    boolean kept = server.flavor == ServerFlavor.POSTGRESQL && StatementCache.keeps(request);
    StatementCache.Key key = kept ? new StatementCache.Key(request.sql(), types) : null;
    String name = key == null ? null : cache.find(key);
    if (name == null) {
      name = key == null ? SCRATCH : cache.add(key);
      parse(name, request.numbered(server.parameters.textRules().syntax()), types);
      parsed.add(key);
    }
    return name;
  }

  private void parse(String name, String sql, List<Integer> types) throws IOException {
    if (name.equals(SCRATCH)) {
      frontend.close('S', SCRATCH);
    }
    frontend.parse(name, server.parameters.charset().encode(sql), types);
  }
}
