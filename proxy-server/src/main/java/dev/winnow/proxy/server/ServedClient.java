package dev.winnow.proxy.server;

import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.proxy.server.ConnectionCounts.Refusal;
import dev.winnow.proxy.server.tls.ClientTls;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** One client, from its arrival until both its sockets are closed. */
final class ServedClient implements Client {
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);

  private final Socket socket;
  private final SharedResources shared;
  private final MemoryShare memory;
  private final SharedHeap.Part heap;
  private final List<Socket> targets = new CopyOnWriteArrayList<>();
  private final List<Socket> secured = new CopyOnWriteArrayList<>();
  private volatile Watchdog.Alarm loginLimit = () -> {};
  private volatile boolean aborted;

  ServedClient(Socket socket, SharedResources shared) {
    this.socket = socket;
    this.shared = shared;
    this.memory = shared.memory().share();
    this.heap = shared.heap().new Part();
  }

  /** Whatever the protocol throws ends this client alone. */
  void serve(Protocol protocol) {
    try {
      loginLimit = shared.watchdog().after(shared.settings().limits().login(), this::endLogin);
      Sockets.tune(socket);
      protocol.serve(this);
    } catch (IOException left) {
      // One side has gone, which is how many connections end.
    } catch (RuntimeException | Error fault) {
      memory.releaseAll();
      Log.fault("The connection from " + peer() + " was ended by a fault", fault);
    } finally {
      memory.releaseAll();
      heap.close();
      loginLimit.cancel();
      closeSockets();
    }
  }

  /** Lets a running statement finish, and takes no other. */
  void endInput() {
    Sockets.endInput(socket);
  }

  /** Closes both legs without waiting, upon which the database rolls back. */
  void abort() {
    aborted = true;
    targets.forEach(Sockets::close);
    Sockets.close(socket);
  }

  private void closeSockets() {
    Watchdog.Alarm limit = shared.watchdog().after(CLOSE_TIMEOUT, this::abort);
    try {
      secured.forEach(layer -> Sockets.close(layer::shutdownOutput));
      targets.forEach(Sockets::close);
      Sockets.drain(socket);
    } finally {
      limit.cancel();
      abort();
    }
  }

  /** Inputs end first, so that the protocol can say why, whichever side it waits for. */
  private void endLogin() {
    endInput();
    shared.watchdog().after(CLOSE_TIMEOUT.dividedBy(2), () -> targets.forEach(Sockets::endInput));
    shared.watchdog().after(CLOSE_TIMEOUT, this::abort);
    shared
        .connectionCounts()
        .recordRefused(
            Refusal.LOGIN_TIMEOUT, "A login from " + peer() + " outlasted --login-timeout.");
  }

  private String peer() {
    return socket.getInetAddress().getHostAddress();
  }

  @Override
  public HeapAllowance heap() {
    return heap;
  }

  @Override
  public Socket socket() {
    return socket;
  }

  @Override
  public Socket connectToTarget() throws IOException {
    try {
      return shared.target().connect(this::adopt);
    } catch (IOException failure) {
      shared.connectionCounts().recordRefused(Refusal.TARGET_UNREACHABLE);
      throw failure;
    }
  }

  private void adopt(Socket target) {
    targets.removeIf(Socket::isClosed);
    targets.add(target);
    if (aborted) {
      Sockets.close(target);
    }
  }

  @Override
  public boolean hasCertificate() {
    return shared.tls() != null;
  }

  @Override
  public boolean requiresTls() {
    return shared.settings().tls().required();
  }

  @Override
  public Socket secureClient() throws IOException {
    ClientTls given = shared.tls();
    ClientTls tls = given == null ? shared.ownCertificate().tls() : given;
    try {
      return layered(tls.secure(socket));
    } catch (IOException failure) {
      shared
          .connectionCounts()
          .recordRefused(
              Refusal.CLIENT_TLS,
              "TLS with a client at %s failed. %s"
                  .formatted(
                      peer(),
                      given == null
                          ? "If it checks certificates, give the proxy --tls-cert."
                          : "Check that it trusts --tls-cert."));
      throw failure;
    }
  }

  @Override
  public boolean targetNeedsTls(boolean clientUsesTls) {
    return shared.target().trust().needsTls(clientUsesTls);
  }

  @Override
  public Socket secureTarget(Socket plain) throws IOException {
    try {
      return layered(shared.target().trust().secure(plain));
    } catch (IOException failure) {
      shared
          .connectionCounts()
          .recordRefused(Refusal.TARGET_TLS, String.valueOf(failure.getMessage()));
      throw failure;
    }
  }

  private Socket layered(Socket secure) {
    secured.removeIf(Socket::isClosed);
    secured.add(secure);
    return secure;
  }

  @Override
  public void loggedIn() {
    loginLimit.cancel();
  }

  @Override
  public void loadStarted(LoadSession load) {
    shared.observer().accept(load);
  }

  @Override
  public Map<String, String> options() {
    return shared.settings().options();
  }

  @Override
  public SideSessions sideSessions(Dialect dialect) {
    return shared.side().sessions(dialect);
  }

  @Override
  public int maxPacketBytes() {
    return shared.settings().limits().packetBytes();
  }

  @Override
  public MemoryShare memory() {
    return memory;
  }
}
