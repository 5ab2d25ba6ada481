package dev.winnow.proxy.server;

import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.reject.SharedStores;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.proxy.server.ConnectionCounts.Refusal;
import dev.winnow.proxy.server.settings.Address;
import dev.winnow.proxy.server.settings.ErrorCeiling;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One client, from its arrival until both its sockets are closed, and what the server lends it. The
 * messages of its failures are fit to be shown to the client. Only {@link #endInput} and {@link
 * #abort} may come from another thread than its own.
 */
public final class Client {
  /** Talks with a client until either side leaves. */
  interface Handler {
    void serve(Client client) throws IOException;
  }

  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);
  private static final Set<String> LOCALHOST = Set.of("127.0.0.1", "0:0:0:0:0:0:0:1");

  private final Socket socket;
  private final SharedResources shared;
  private final ConnectionCounts counts;
  private final MemoryShare memory;
  private final SharedHeap.Part heap;
  private final List<Socket> targets = new CopyOnWriteArrayList<>();
  private final List<Socket> secured = new CopyOnWriteArrayList<>();
  private volatile Watchdog.Alarm loginLimit = () -> {};
  private volatile boolean aborted;
  private boolean usesTls;

  Client(ClientSocket socket, SharedResources shared) {
    this.socket = socket;
    this.shared = shared;
    this.counts = shared.connectionCounts();
    this.memory = shared.memory().share(socket.pace(), this::endStalled);
    this.heap = shared.heap().new Part();
  }

  /** Whatever the handler throws ends this client alone. */
  void serve(Handler handler) {
    try {
      loginLimit = shared.watchdog().after(shared.settings().limits().login(), this::endLogin);
      Sockets.tune(socket);
      handler.serve(this);
    } catch (IOException left) {
      // One side has gone, which is how many connections end.
    } catch (RuntimeException | Error fault) {
      memory.releaseAll();
      Log.fault("The connection from " + peer() + " was ended by a fault", fault);
    } finally {
      memory.releaseAll();
      heap.close();
      loginLimit.close();
      closeSockets();
    }
  }

  /** Lets a running statement finish, and takes no other. */
  void endInput() {
    Sockets.endInput(socket);
  }

  /** Closes both sides without waiting, upon which the database rolls back. */
  void abort() {
    aborted = true;
    targets.forEach(Sockets::close);
    Sockets.close(socket);
  }

  private void closeSockets() {
    try (Watchdog.Alarm limit = shared.watchdog().after(CLOSE_TIMEOUT, this::abort)) {
      secured.forEach(layer -> Sockets.close(layer::shutdownOutput));
      targets.forEach(Sockets::close);
      Sockets.drain(socket);
    } finally {
      abort();
    }
  }

  /** Inputs end first, so that the protocol can say why, whichever side it waits for. */
  private void endLogin() {
    endInput();
    shared.watchdog().after(CLOSE_TIMEOUT.dividedBy(2), () -> targets.forEach(Sockets::endInput));
    shared.watchdog().after(CLOSE_TIMEOUT, this::abort);
    counts.recordRefused(
        Refusal.LOGIN_TIMEOUT, "A login from " + peer() + " outlasted --login-timeout.");
  }

  private void endStalled(String reason) {
    abort();
    counts.recordRefused(
        Refusal.STALLED, "A client at " + peer() + " was ended: it " + reason + ".");
  }

  private String peer() {
    return socket.getInetAddress().getHostAddress();
  }

  /** Its share of the memory for what a load keeps between statements. */
  public HeapAllowance heap() {
    return heap;
  }

  /** The client's socket, without TLS. Its input ends when the server shuts down. */
  public Socket socket() {
    return socket;
  }

  /** Opens a connection to the target, without TLS. */
  public Socket connectToTarget() throws IOException {
    try {
      return shared.target().connect(this::adopt);
    } catch (IOException failure) {
      counts.recordRefused(Refusal.TARGET_UNREACHABLE);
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

  /** Whether the operator gave the proxy a certificate. */
  public boolean hasCertificate() {
    return shared.settings().tls().certificate() != null;
  }

  /** Whether clients without TLS are turned away. */
  public boolean requiresTls() {
    return shared.settings().tls().required();
  }

  /**
   * Takes the client's TLS handshake, under that certificate or else a self-signed one. Nothing of
   * it may have been read yet.
   */
  public Socket secureClient() throws IOException {
    return secureClient(null, null);
  }

  /**
   * The same for a client that has begun the handshake unasked.
   *
   * @param consumed the bytes of it that have been read
   * @param protocol the name to agree on by ALPN
   */
  public Socket secureClient(@Nullable InputStream consumed, @Nullable String protocol)
      throws IOException {
    try {
      Socket secure = layered(shared.clientTls().secure(socket, consumed, protocol));
      usesTls = true;
      return secure;
    } catch (IOException failure) {
      String remedy =
          hasCertificate()
              ? "Check that it trusts --tls-cert."
              : "If it checks certificates, give the proxy --tls-cert.";
      counts.recordRefused(
          Refusal.CLIENT_TLS, "TLS with a client at " + peer() + " failed. " + remedy);
      throw failure;
    }
  }

  public boolean usesTls() {
    return usesTls;
  }

  /** Whether the target must be reached over TLS. */
  public boolean targetNeedsTls(boolean clientUsesTls) {
    return shared.targetTrust().needsTls(clientUsesTls);
  }

  /** Shakes hands with the target, and checks its certificate as the settings ask. */
  public Socket secureTarget(Socket plain) throws IOException {
    try {
      return layered(shared.targetTrust().secure(plain));
    } catch (IOException failure) {
      counts.recordRefused(Refusal.TARGET_TLS, String.valueOf(failure.getMessage()));
      throw failure;
    }
  }

  private Socket layered(Socket secure) {
    secured.removeIf(Socket::isClosed);
    secured.add(secure);
    return secure;
  }

  /**
   * The client's address, if what the database grants to the proxy's must not pass to it; null for
   * a client on the proxy's own machine, and where the operator allows that.
   */
  public @Nullable InetAddress untrustedPeer() {
    InetAddress peer = socket.getInetAddress();
    boolean local =
        peer.equals(socket.getLocalAddress()) || LOCALHOST.contains(peer.getHostAddress());
    return local || shared.settings().allowsTrustedLogins() ? null : peer;
  }

  /** Counts and logs the refusal of such a client, and gives its message. */
  public String refuseTrustedLogin(String causeAndRemedy) {
    String message =
        "The Winnow proxy refused a login from %s, which is another machine: %s. If all who can reach the proxy may have the trust that the database gives it, start it with --allow-trusted-logins."
            .formatted(peer(), causeAndRemedy);
    counts.recordRefused(Refusal.TRUSTED_LOGIN, message);
    return message;
  }

  /** Ends the time limit on the login. */
  public void loggedIn() {
    loginLimit.close();
  }

  /** Announces the client's load: its first, and each that a reset brings. */
  public void loadStarted(LoadSession load) {
    shared.observer().accept(load);
  }

  public Address targetAddress() {
    return shared.settings().target().address();
  }

  /** Winnow's options, as the operator gave them, by their usual spellings. */
  public Map<String, String> options() {
    return shared.settings().options();
  }

  /**
   * Sessions of the proxy's own account, for the reject table and runs; and its share of rejects.
   */
  public SideSessions sideSessions(Dialect dialect) {
    return new SharedStores(shared.side().sessions(dialect), shared.rejectShares().of(peer()));
  }

  public MigrationLocks migrationLocks() {
    return shared.migrationLocks();
  }

  /** The most bytes that one of the client's packets or messages may have. */
  public int maxPacketBytes() {
    return shared.settings().limits().packetBytes();
  }

  /** How long it may pause within a message, or leave an answer unread while it holds memory. */
  public int stallMillis() {
    return (int) shared.settings().limits().stall().toMillis();
  }

  /** Null if it may name any limit. */
  public @Nullable ErrorCeiling errorCeiling() {
    return shared.settings().errorCeiling();
  }

  /** This client's share of the memory for statements. */
  public MemoryShare memory() {
    return memory;
  }
}
