package dev.winnow.proxy.mysql.login;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.server.Client;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns away a client from another machine whom the server may have let in for the proxy's address
 * or its TLS. It asks the server about the account, since a login's packets do not always show an
 * empty password.
 */
public final class AccountCheck {
  private static final int ACCESS_DENIED = 1045;
  // One of the servers' own methods with no hash after it.
  private static final Pattern EMPTY_PASSWORD =
      Pattern.compile(
          " (?:WITH|VIA|OR) ['`]?(?:mysql_native|mysql_old|caching_sha2|sha256)_password['`]?+(?! AS | USING )");
  private static final Pattern REQUIRES_TLS = Pattern.compile(" REQUIRE (?:SSL|CIPHER)\\b");
  private static final String IPV4 = "\\d{1,3}(?:\\.\\d{1,3}){3}";
  private static final Pattern NETWORK =
      Pattern.compile("(" + IPV4 + ")/(?:(" + IPV4 + ")|([12]?\\d|3[0-2]))");

  private AccountCheck() {}

  /** Comes after each login, before the client is told that it has succeeded. */
  public static void require(Client client, Backend session) throws DatabaseError {
    InetAddress peer = client.untrustedPeer();
    String flaw = peer == null ? null : flaw(session, peer, client.usesTls());
    if (flaw != null) {
      throw ErrorPackets.own(ACCESS_DENIED, "28000", client.refuseTrustedLogin(flaw));
    }
  }

  /** Whether the host part of an account admits this address. A host's name never does. */
  static boolean admits(String host, InetAddress peer) {
    Matcher network = NETWORK.matcher(host);
    if (network.matches()) {
      long mask =
          network.group(2) != null
              ? bits(network.group(2))
              : -1L << (Integer.SIZE - Integer.parseInt(network.group(3)));
      return peer instanceof Inet4Address
          && (new BigInteger(1, peer.getAddress()).longValue() & mask) == bits(network.group(1));
    }
    String pattern = host.replace(".", "\\.").replace('_', '.').replaceAll("%+", ".*");
    return host.matches("[\\da-fA-F.:%_]+") && peer.getHostAddress().matches("(?i)" + pattern);
  }

  /** Judges an account by the statement that would create it. */
  static boolean lacksPassword(String definition) {
    return !definition.contains(" IDENTIFIED ") || EMPTY_PASSWORD.matcher(definition).find();
  }

  private static @Nullable String flaw(Backend session, InetAddress peer, boolean usesTls) {
    try {
      String account = ask(session, "SELECT CURRENT_USER()");
      if (!admits(account.substring(account.lastIndexOf('@') + 1), peer)) {
        return "the account's host matches the proxy, but not the client's IP address. Use an account whose host is % or the client's network";
      }
      String definition = ask(session, "SHOW CREATE USER CURRENT_USER()");
      if (lacksPassword(definition)) {
        return "the account has no password. Give it one";
      }
      return !usesTls && (REQUIRES_TLS.matcher(definition).find() || serverRequiresTls(session))
          ? "the database requires TLS, and only the proxy's own connection has it. Connect with TLS"
          : null;
    } catch (DatabaseError unanswered) {
      return "the database did not say whether the account trusts the proxy's address (error %d). If its password has expired, change it on a direct connection"
          .formatted(unanswered.code());
    }
  }

  private static boolean serverRequiresTls(Backend session) throws DatabaseError {
    return session.query("SHOW GLOBAL VARIABLES LIKE 'require_secure_transport'").stream()
        .anyMatch(row -> "ON".equals(row.get(1)));
  }

  private static String ask(Backend session, String query) throws DatabaseError {
    return String.valueOf(session.query(query).get(0).get(0));
  }

  private static long bits(String address) {
    long bits = 0;
    for (String part : address.split("\\.", -1)) {
      bits = (bits << Byte.SIZE) + Integer.parseInt(part);
    }
    return bits;
  }
}
