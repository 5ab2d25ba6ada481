package dev.winnow.proxy.server.settings;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host, which is not looked up until it is used, and a port. */
public record Address(String host, int port) {
  static final String LOOPBACK = "127.0.0.1";
  static final int NO_DEFAULT = -1;

  private static final Pattern FORM =
      Pattern.compile("(?:\\[([0-9A-Fa-f:.]+(?:%[\\w.-]+)?)]|([\\w.-]+))?(?::([0-9]{1,9}))?");
  private static final Pattern OWN_MACHINE =
      Pattern.compile("(?i)localhost|127(\\.[0-9]{1,3}){3}|[0:]+:0*1");

  /** Reads {@code HOST:PORT}, {@code HOST} or {@code PORT}. Without a host it is loopback. */
  static Address parse(Setting setting, String text, int defaultPort) {
    Matcher parts = FORM.matcher(text.matches("[0-9]+") ? ":" + text : text);
    if (!parts.matches() || (parts.group(3) == null && defaultPort == NO_DEFAULT)) {
      throw new SettingException(
          setting.flag()
              + " needs HOST:PORT, as in 127.0.0.1:3307. An IPv6 address goes in brackets, as in [::1]:3307.");
    }
    int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
    if (port > 65_535) {
      throw new SettingException("The port of " + setting.flag() + " must be at most 65535.");
    }
    String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
    return new Address(host == null ? LOOPBACK : host, port);
  }

  /** Judged by the spelling alone, so that no answer from DNS can turn TLS off. */
  public boolean isLoopback() {
    return OWN_MACHINE.matcher(host).matches();
  }

  public InetSocketAddress resolve() throws UnknownHostException {
    return new InetSocketAddress(InetAddress.getByName(host), port);
  }

  public Address withPort(int chosen) {
    return new Address(host, chosen);
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
