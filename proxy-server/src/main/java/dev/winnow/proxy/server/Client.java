package dev.winnow.proxy.server;

import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.session.LoadSession;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;

/**
 * One accepted connection, and what the server lends it. The messages of its failures are fit to be
 * shown to the client.
 */
public interface Client {
  /** The client's socket, without TLS. Its input ends when the server shuts down. */
  Socket socket();

  /** Opens a connection to the target, without TLS. */
  Socket connectToTarget() throws IOException;

  /** Whether the operator gave the proxy a certificate. */
  boolean hasCertificate();

  /** Whether clients without TLS are turned away. */
  boolean requiresTls();

  /**
   * Takes the client's TLS handshake, under that certificate or else a self-signed one. Nothing of
   * it may have been read yet.
   */
  Socket secureClient() throws IOException;

  /** Whether the target must be reached over TLS. */
  boolean targetNeedsTls(boolean clientUsesTls);

  /** Shakes hands with the target, and checks its certificate as the settings ask. */
  Socket secureTarget(Socket plain) throws IOException;

  /** Ends the time limit on the login. */
  void loggedIn();

  /** Announces the client's load: its first, and each that a reset brings. */
  void loadStarted(LoadSession load);

  /** Winnow's options, as the operator gave them, by their usual spellings. */
  Map<String, String> options();

  /** Sessions of the proxy's own account, for the reject table and runs. */
  SideSessions sideSessions(Dialect dialect);

  /** The most bytes that one of the client's packets or messages may have. */
  int maxPacketBytes();

  /** This client's share of the memory for statements. */
  MemoryShare memory();

  /** Its share of the memory for what a load keeps between statements. */
  HeapAllowance heap();
}
