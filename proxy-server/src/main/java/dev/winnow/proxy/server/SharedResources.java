package dev.winnow.proxy.server;

import dev.winnow.internal.session.LoadSession;
import dev.winnow.proxy.server.settings.Settings;
import dev.winnow.proxy.server.tls.ClientTls;
import dev.winnow.proxy.server.tls.TargetTrust;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/** What all of one server's clients share. */
record SharedResources(
    Settings settings,
    ClientTls clientTls,
    TargetTrust targetTrust,
    TargetConnector target,
    MemoryBudget memory,
    SharedHeap heap,
    RejectShares rejectShares,
    SidePool side,
    ConnectionCounts connectionCounts,
    Watchdog watchdog,
    MigrationLocks migrationLocks,
    Consumer<LoadSession> observer)
    implements AutoCloseable {
  private static final Duration MAX_MEMORY_WAIT = Duration.ofSeconds(30);
  private static final Duration STALL_CHECK = Duration.ofMillis(250);

  static SharedResources start(Settings settings, Consumer<LoadSession> observer)
      throws IOException {
    SharedResources shared =
        new SharedResources(
            settings,
            new ClientTls(settings.tls()),
            new TargetTrust(settings.target().address(), settings.tls()),
            new TargetConnector(settings),
            new MemoryBudget(
                Runtime.getRuntime().maxMemory() / 2,
                settings.limits().connections(),
                MAX_MEMORY_WAIT),
            new SharedHeap(),
            new RejectShares(settings.limits().rejectBytes()),
            SidePool.open(settings.side()),
            new ConnectionCounts(),
            new Watchdog(),
            new MigrationLocks(),
            observer);
    shared.watchdog.every(
        STALL_CHECK, () -> shared.memory.endStalled(STALL_CHECK, settings.limits().stall()));
    return shared;
  }

  @Override
  public void close() {
    watchdog.close();
    side.close();
  }
}
