package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.statement.DeferredCommands;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.FrontendWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the proxy's own statements, any number in one round trip. They go by the extended protocol
 * and under names of their own, as anything else would destroy the client's unnamed ones.
 */
public final class OwnStatements {
  /** The name of the statement and of the portal that are used once. */
  static final String SCRATCH = "winnow_0";

  private static final int MAX_NOTICES = 1_000;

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
  private final List<byte[]> notices = new ArrayList<>();

  OwnStatements(ServerConnection server, DeferredCommands deferred, Guard guard) {
    this.server = server;
    this.frontend = new FrontendWriter(server.out());
    this.deferred = deferred;
    this.guard = guard;
  }

  /** The server may have dropped the prepared ones, or they may mean something else now. */
  public void invalidate() {
    cache.invalidate();
  }

  public Exchange run(String command) throws DatabaseError {
    return run(List.of(OwnStatement.command(command)));
  }

  /** Gives one answer for each statement. With none, it sends what is deferred and a Sync. */
  public Exchange run(List<OwnStatement> requests) throws DatabaseError {
    return run(requests, () -> {});
  }

  /**
   * Runs a statement that stands for the client's: it can be cancelled, and its notices are kept.
   *
   * @param meanwhile runs once all is sent, before the answer is read
   */
  public Exchange.Answer runForClient(OwnStatement request, Runnable meanwhile)
      throws DatabaseError {
    server.checkCancelled();
    Exchange exchange = run(List.of(request), meanwhile);
    keepNotices(exchange);
    return exchange.answers().get(0);
  }

  /** Prepares a statement under a name, and gives its parameters' types and its result's shape. */
  public Exchange.Answer prepare(String name, String sql, List<Integer> types)
      throws DatabaseError {
    guard.beforeOwnStatement();
    return exchange(afterDeferred(List.of()), new Preparation(name, sql, types), () -> {})
        .endAnswer("");
  }

  /** Sends the commands that wait. If one fails, the client's next statement does. */
  public void sendDeferred() throws IOException {
    if (deferred.any()) {
      send(afterDeferred(List.of()), null, new Exchange());
    }
  }

  /**
   * Sends a client's statement whose own messages the server has not seen, and relays its answer.
   */
  public PendingResponse forward(String sql, int shift) throws IOException {
    for (char kind : new char[] {'P', 'S'}) {
      if (server.expect(new PendingResponse('C').hidden(true))) {
        frontend.close(kind, SCRATCH);
      }
    }
    if (server.expect(new PendingResponse('P').hidden(true))) {
      frontend.parse(SCRATCH, server.charset().encode(sql), List.of());
    }
    if (server.expect(new PendingResponse('B').hidden(true))) {
      frontend.bind(SCRATCH, SCRATCH, List.of(), Formats.TEXT);
    }
    PendingResponse answer = new PendingResponse('E').shiftedBy(shift);
    if (server.expect(answer)) {
      frontend.execute(SCRATCH);
    }
    return answer;
  }

  /** What triggers have said of the client's rows since this was last called. */
  public List<byte[]> takeNotices() {
    List<byte[]> taken = List.copyOf(notices);
    notices.clear();
    return taken;
  }

  void keepNotices(Exchange exchange) {
    if (notices.size() < MAX_NOTICES) {
      notices.addAll(exchange.notices());
    }
  }

  private Exchange run(List<OwnStatement> requests, Runnable meanwhile) throws DatabaseError {
    guard.beforeOwnStatement();
    List<OwnStatement> all = afterDeferred(requests);
    Exchange exchange =
        server.flavor().has(ServerFlavor.Feature.PIPELINING)
            ? exchange(all, null, meanwhile)
            : oneByOne(all);
    exchange.answers().subList(0, all.size() - requests.size()).clear();
    return exchange;
  }

  private List<OwnStatement> afterDeferred(List<OwnStatement> requests) {
    List<OwnStatement> all = new ArrayList<>();
    deferred.take().forEach(command -> all.add(OwnStatement.command(command)));
    all.addAll(requests);
    return all;
  }

  private Exchange oneByOne(List<OwnStatement> requests) throws DatabaseError {
    Exchange all = new Exchange();
    for (OwnStatement request : requests) {
      all.answers().addAll(exchange(List.of(request), null, () -> {}).answers());
    }
    return all;
  }

  private Exchange exchange(List<OwnStatement> all, @Nullable Preparation last, Runnable meanwhile)
      throws DatabaseError {
    Exchange exchange = new Exchange();
    List<StatementCache.@Nullable Key> parsed;
    try {
      parsed = send(all, last, exchange);
      server.out().flush();
    } catch (IOException broken) {
      throw ServerConnection.lost();
    }
    meanwhile.run();
    server.await();
    Diagnostic error = exchange.error();
    if (error != null) {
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
    server.out().message('S');
    return parsed;
  }

  private String prepared(OwnStatement request, List<StatementCache.@Nullable Key> parsed)
      throws IOException {
    List<Integer> types = request.types();
    boolean kept =
        server.flavor().has(ServerFlavor.Feature.PIPELINING) && StatementCache.keeps(request);
    StatementCache.Key key = kept ? new StatementCache.Key(request.sql(), types) : null;
    String name = key == null ? null : cache.find(key);
    if (name == null) {
      name = key == null ? SCRATCH : cache.add(key);
      parse(name, request.numbered(server.parameters().textRules().syntax()), types);
      parsed.add(key);
    }
    return name;
  }

  private void parse(String name, String sql, List<Integer> types) throws IOException {
    if (name.equals(SCRATCH)) {
      frontend.close('S', SCRATCH);
    }
    frontend.parse(name, server.charset().encode(sql), types);
  }
}
