package dev.winnow.proxy.server;

import static dev.winnow.proxy.server.LineProtocol.ask;
import static dev.winnow.proxy.server.LineProtocol.hear;
import static dev.winnow.proxy.server.LineProtocol.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.vendor.h2.H2Dialect;
import dev.winnow.proxy.server.settings.SettingException;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starting and stopping. */
class LifecycleTest extends ServerCases {
  @Test
  void closingEndsIdleClientsAndLetsARunningStatementFinish() throws Exception {
    ProxyServer server = start();
    Socket idle = client(server);
    Socket busy = client(server);
    say(busy, "work");
    protocol.working.acquire();

    CompletableFuture<Void> closed = CompletableFuture.runAsync(server::close);

    assertThat(hear(idle)).isEqualTo("input ended");
    assertThat(closed).isNotDone();
    protocol.mayFinish.release();
    assertThat(hear(busy)).isEqualTo("work");
    closed.get();
    assertThat(log).isEmpty();
  }

  @Test
  void aStatementThatOutlastsTheShutdownLosesBothLegs() throws Exception {
    ServerSocket target = silent();
    ProxyServer server = start("shutdown-timeout=50ms", target(target.getLocalPort()));
    say(client(server), "target");
    Socket atTarget = closedLater(target.accept());
    protocol.working.acquire();

    server.close();

    assertThat(hear(atTarget)).isNull();
    assertThat(log).singleElement().asString().contains("--shutdown-timeout");
  }

  @Test
  void itsPortIsFreeAtOnceAfterClosing() throws Exception {
    ProxyServer first = start();
    client(first);
    first.close();

    assertThat(ask(client(start("listen=" + first.port())), "hello")).isEqualTo("hello");
  }

  @ParameterizedTest
  @ValueSource(strings = {"listen", "metrics"})
  void aPortInUseIsNamed(String setting) throws Exception {
    int port = silent().getLocalPort();

    assertThatThrownBy(() -> start(setting + "=" + port))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("127.0.0.1:" + port, "--" + setting);
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "localhost"})
  void aTargetThatIsTheProxyItselfIsRefused(String host) throws Exception {
    Socket holder = deadPort();
    int port = holder.getLocalPort();
    holder.close();

    assertThatThrownBy(() -> start("listen=" + port, "target=mysql://" + host + ":" + port))
        .isInstanceOf(SettingException.class)
        .hasMessageContaining("the proxy's own address");
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing/rejects.jsonl", "."})
  void aRejectFileThatCannotBeWrittenIsFoundAtTheStart(String name) {
    assertThatThrownBy(() -> start("rejectFile=" + folder.resolve(name)))
        .hasMessageContainingAll("cannot write the reject file", folder.toString());
  }

  @Test
  void withoutAnAccountThereAreNoSideSessions() throws Exception {
    assertThatThrownBy(() -> SidePool.open(null).sessions(new H2Dialect()).open())
        .isInstanceOfSatisfying(
            DatabaseError.class, error -> assertThat(error.state()).isEqualTo("WN002"))
        .hasMessageContaining("--side-url");
  }

  @Test
  void sideSessionsGoBackToTheirPool() throws Exception {
    Socket client = client(start("side-url=jdbc:h2:mem:"));

    for (int i = 0; i < 20; i++) {
      assertThat(ask(client, "side")).isEqualTo("side");
    }
  }

  @Test
  void aWrongSideUrlFailsAtTheStartWithoutItsPassword() {
    assertThatThrownBy(() -> start("side-url=jdbc:h2:relative;password=hunter2"))
        .hasMessageContaining("cannot log in with its own account")
        .hasMessageNotContaining("hunter2");
  }
}
