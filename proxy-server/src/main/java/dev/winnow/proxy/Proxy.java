package dev.winnow.proxy;

import dev.winnow.internal.session.LoadSession;
import dev.winnow.proxy.mysql.MySqlProtocol;
import dev.winnow.proxy.postgres.PostgresProtocol;
import dev.winnow.proxy.postgres.demo.DemoDatabase;
import dev.winnow.proxy.server.Protocol;
import dev.winnow.proxy.server.ProxyServer;
import dev.winnow.proxy.server.settings.Address;
import dev.winnow.proxy.server.settings.Setting;
import dev.winnow.proxy.server.settings.SettingException;
import dev.winnow.proxy.server.settings.Settings;
import dev.winnow.proxy.server.settings.Target;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A running proxy: a server with the protocol of its target, which may be the demo's database. */
public final class Proxy implements AutoCloseable {
  private final ProxyServer server;
  private final Settings settings;
  private final @Nullable DemoDatabase demo;

  private Proxy(Settings settings, @Nullable DemoDatabase demo, Consumer<LoadSession> observer)
      throws IOException {
    Protocol protocol =
        demo != null
            ? demo.protocol()
            : settings.target().family() == Target.Family.MYSQL
                ? new MySqlProtocol()
                : new PostgresProtocol();
    this.server = ProxyServer.start(settings, protocol, observer);
    this.settings = settings;
    this.demo = demo;
  }

  /**
   * Starts one, from settings whose keys are those of the properties file.
   *
   * @throws SettingException if a setting cannot be right
   */
  public static Proxy start(Map<String, String> given) throws IOException {
    return start(given, load -> {});
  }

  /** The same, and shows each client's load to an observer, on that client's thread. */
  public static Proxy start(Map<String, String> given, Consumer<LoadSession> observer)
      throws IOException {
    if (has(given, Setting.TARGET)) {
      return new Proxy(Settings.of(given), null, observer);
    }
    for (Setting setting : List.of(Setting.TARGET_TLS, Setting.TARGET_CA, Setting.SIDE_URL)) {
      if (has(given, setting)) {
        throw new SettingException(setting.flag() + " needs a database. Name it with --target.");
      }
    }
    DemoDatabase demo = DemoDatabase.start();
    try {
      return new Proxy(before(demo, given), demo, observer);
    } catch (IOException | RuntimeException failure) {
      demo.close();
      throw failure;
    }
  }

  private static boolean has(Map<String, String> given, Setting setting) {
    return given.keySet().stream().anyMatch(name -> Setting.named(name) == setting);
  }

  private static Settings before(DemoDatabase demo, Map<String, String> given) {
    Map<String, String> all = new LinkedHashMap<>(given);
    all.put(Setting.TARGET.key(), "postgresql://127.0.0.1:" + demo.port());
    all.put(Setting.TARGET_TLS.key(), "off");
    Settings settings = Settings.of(all);
    if (!settings.listen().isLoopback()) {
      throw new SettingException(
          "The demo's database asks for no password, so it is served only on loopback. Give --target, or a loopback address to --listen.");
    }
    return settings;
  }

  public int port() {
    return server.port();
  }

  /** What to tell the operator once it listens: one line, and in front of the demo what to try. */
  public String announcement() {
    Address metrics = server.metricsAddress();
    return "Winnow listens on %s, in front of %s%s%s"
        .formatted(
            server.address(),
            demo == null ? settings.target() : "the demo's database",
            metrics == null ? "" : ", with metrics at http://" + metrics + "/metrics",
            demo == null ? "" : "\n\n" + demo.greeting(server.address().host(), port()));
  }

  @Override
  public void close() {
    try (demo) {
      server.close();
    }
  }
}
