package dev.winnow.proxy.server;

import dev.winnow.internal.session.LoadSession;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What all of one server's clients share. */
record Services(
    Settings settings,
    @Nullable ClientTls tls,
    OwnCertificate ownCertificate,
    TargetLink target,
    MemoryBudget memory,
    SharedHeap heap,
    SidePool side,
    Admissions admissions,
    Watchdog watchdog,
    Consumer<LoadSession> observer)
    implements AutoCloseable {
  private static final Duration WAIT_FOR_MEMORY = Duration.ofSeconds(30);

  static Services start(Settings settings, Consumer<LoadSession> observer) throws IOException {
    Path certificate = settings.tls().certificate();
    Path key = settings.tls().key();
    return new Services(
        settings,
        certificate == null || key == null ? null : ClientTls.read(certificate, key),
        new OwnCertificate(),
        new TargetLink(settings),
        new MemoryBudget(
            Runtime.getRuntime().maxMemory() / 2, settings.limits().connections(), WAIT_FOR_MEMORY),
        new SharedHeap(),
        SidePool.open(settings.side()),
        new Admissions(),
        new Watchdog(),
        observer);
  }

  @Override
  public void close() {
    watchdog.close();
    side.close();
  }
}
