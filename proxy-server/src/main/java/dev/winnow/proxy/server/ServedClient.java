package dev.winnow.proxy.server;

import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.proxy.server.Admissions.Refusal;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** One client, from its arrival until both its sockets are closed. */
final class ServedClient implements Client {
  private static final Duration LAST_WORDS = Duration.ofSeconds(1);

  private final Socket socket;
  private final Services services;
  private final MemoryShare memory;
  private final SharedHeap.Part heap;
  private final List<Socket> targets = new CopyOnWriteArrayList<>();
  private final List<Socket> secured = new CopyOnWriteArrayList<>();
  private volatile Watchdog.Alarm loginLimit = () -> {};
  private volatile boolean aborted;

  ServedClient(Socket socket, Services services) {
    this.socket = socket;
    this.services = services;
    this.memory = services.memory().share();
    this.heap = services.heap().new Part();
  }

  /** Whatever the protocol throws ends this client alone. */
  void serve(Protocol protocol) {
    try {
      loginLimit = services.watchdog().after(services.settings().limits().login(), this::endLogin);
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
      hangUp();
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

  private void hangUp() {
    Watchdog.Alarm limit = services.watchdog().after(LAST_WORDS, this::abort);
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
    services.watchdog().after(LAST_WORDS.dividedBy(2), () -> targets.forEach(Sockets::endInput));
    services.watchdog().after(LAST_WORDS, this::abort);
    services
        .admissions()
        .refuse(Refusal.LOGIN_TIMEOUT, "A login from " + peer() + " outlasted --login-timeout.");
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
      return services.target().connect(this::adopt);
    } catch (IOException failure) {
      services.admissions().refuse(Refusal.TARGET_UNREACHABLE);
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
    return services.tls() != null;
  }

  @Override
  public boolean requiresTls() {
    return services.settings().tls().required();
  }

  @Override
  public Socket secureClient() throws IOException {
    ClientTls given = services.tls();
    ClientTls tls = given == null ? services.ownCertificate().tls() : given;
    try {
      return layered(tls.secure(socket));
    } catch (IOException failure) {
      services
          .admissions()
          .refuse(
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
    return services.target().trust().needsTls(clientUsesTls);
  }

  @Override
  public Socket secureTarget(Socket plain) throws IOException {
    try {
      return layered(services.target().trust().secure(plain));
    } catch (IOException failure) {
      services.admissions().refuse(Refusal.TARGET_TLS, String.valueOf(failure.getMessage()));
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
    services.observer().accept(load);
  }

  @Override
  public Map<String, String> options() {
    return services.settings().options();
  }

  @Override
  public SideSessions sideSessions(Dialect dialect) {
    return services.side().sessions(dialect);
  }

  @Override
  public int maxPacketBytes() {
    return services.settings().limits().packetBytes();
  }

  @Override
  public MemoryShare memory() {
    return memory;
  }
}
