package dev.winnow.proxy.server;

import dev.winnow.internal.session.LoadSession;
import dev.winnow.proxy.server.settings.Settings;
import dev.winnow.proxy.server.tls.ClientTls;
import dev.winnow.proxy.server.tls.SelfSignedCertificate;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What all of one server's clients share. */
record SharedResources(
    Settings settings,
    @Nullable ClientTls tls,
    SelfSignedCertificate ownCertificate,
    TargetConnector target,
    MemoryBudget memory,
    SharedHeap heap,
    SidePool side,
    ConnectionCounts connectionCounts,
    Watchdog watchdog,
    Consumer<LoadSession> observer)
    implements AutoCloseable {
  private static final Duration WAIT_FOR_MEMORY = Duration.ofSeconds(30);

  static SharedResources start(Settings settings, Consumer<LoadSession> observer)
      throws IOException {
    Path certificate = settings.tls().certificate();
    Path key = settings.tls().key();
    return new SharedResources(
        settings,
        certificate == null || key == null ? null : ClientTls.read(certificate, key),
        new SelfSignedCertificate(),
        new TargetConnector(settings),
        new MemoryBudget(
            Runtime.getRuntime().maxMemory() / 2, settings.limits().connections(), WAIT_FOR_MEMORY),
        new SharedHeap(),
        SidePool.open(settings.side()),
        new ConnectionCounts(),
        new Watchdog(),
        observer);
  }

  @Override
  public void close() {
    watchdog.close();
    side.close();
  }
}
