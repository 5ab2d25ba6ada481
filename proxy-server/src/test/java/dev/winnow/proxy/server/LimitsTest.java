package dev.winnow.proxy.server;

import static dev.winnow.proxy.server.LineProtocol.ask;
import static dev.winnow.proxy.server.LineProtocol.hear;
import static dev.winnow.proxy.server.LineProtocol.say;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest extends ServerCases {
  @Test
  void aClientPastTheLimitIsToldWhyAndHarmsNoOther() throws Exception {
    ProxyServer server = start("max-connections=1");
    Socket first = client(server);

    Socket second = connect(server);
    assertThat(hear(second)).contains("limit of 1 connections", "--max-connections");
    assertThat(hear(second)).isNull();
    assertThat(ask(first, "hello")).isEqualTo("hello");

    first.close();
    await(
        () -> {
          try (Socket next = connect(server)) {
            return "ready".equals(hear(next));
          }
        });
    assertThat(log).hasSize(1);
  }

  @Test
  void refusedClientsThatStallTakeBoundedThreadsAndAreLetGo() throws Exception {
    Semaphore stalled = new Semaphore(0);
    Semaphore ended = new Semaphore(0);
    Protocol listening =
        new Protocol() {
          @Override
          public void serve(Client client) {}

          @Override
          public void refuse(Socket client, String reason) throws IOException {
            stalled.release();
            try {
              hear(client);
            } finally {
              ended.release();
            }
          }
        };
    RefusalSender refusals =
        new RefusalSender(listening, closedLater(new Watchdog()), 2, Duration.ofMillis(500));
    ServerSocket listener = silent();
    List<Socket> clients = new ArrayList<>();
    List<Socket> accepted = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      clients.add(closedLater(new Socket(listener.getInetAddress(), listener.getLocalPort())));
      accepted.add(listener.accept());
    }

    accepted.forEach(socket -> refusals.refuse(socket, "full"));

    for (Socket client : clients) {
      assertThat(hear(client)).isNull();
    }
    ended.acquire(2);
    assertThat(stalled.availablePermits()).isEqualTo(2);
  }

  @Test
  void theLoginLimitCoversTheWholeLoginAndEndsWithIt() throws Exception {
    ProxyServer server = start("login-timeout=1s");
    Socket loggedIn = client(server);
    assertThat(ask(loggedIn, "login")).isEqualTo("login");

    Socket chatty = client(server);
    await(() -> "input ended".equals(ask(chatty, "still here")));

    assertThat(ask(loggedIn, "hello")).isEqualTo("hello");
    await(() -> log.stream().anyMatch(line -> line.contains("--login-timeout")));
  }

  @Test
  void aLoginThatWaitsForASilentTargetEndsToo() throws Exception {
    Socket client = client(start("login-timeout=500ms", target(silent().getLocalPort())));

    assertThat(ask(client, "target")).isEqualTo("null");
    assertThat(hear(client)).isEqualTo("input ended");
  }

  @Test
  void aLoginWhoseProtocolIsStuckIsClosed() throws Exception {
    Socket client = client(start("login-timeout=500ms"));

    assertThat(ask(client, "work")).isNull();
    protocol.mayFinish.release();
  }

  @ParameterizedTest
  @CsvSource({"fault,IllegalStateException", "no memory,OutOfMemoryError"})
  void aProtocolThatThrowsEndsOnlyItsClientAndLogsNoMessage(String line, String thrown)
      throws Exception {
    ProxyServer server = start();
    Socket other = client(server);

    assertThat(ask(client(server), line)).isNull();

    assertThat(ask(other, "hello")).isEqualTo("hello");
    assertThat(log).hasSize(1);
    assertThat(log.get(0))
        .contains(thrown, "LineProtocol.answer")
        .doesNotContain(LineProtocol.SECRET);
  }

  @Test
  void aClientThatIsStillSendingGetsItsLastError() throws Exception {
    Socket client = client(start());

    say(client, "too large");
    client.getOutputStream().write(new byte[16 << 20]);

    assertThat(hear(client)).isEqualTo("refused");
  }

  @Test
  void bothLegsSendAtOnceAndNoticeADeadPeer() throws Exception {
    assertThat(ask(client(start(target(silent().getLocalPort()))), "tuned")).isEqualTo("true");
  }

  @Test
  void aTargetThatIsDownIsNamed() throws Exception {
    assertThat(ask(client(start()), "target"))
        .contains("cannot reach the database at 127.0.0.1:", "--target");
  }

  @Test
  void aListenerThatFailsIsTriedAgainAndLoggedOnce() throws Exception {
    AtomicInteger failures = new AtomicInteger(3);
    ClientSocket.Listener listener =
        new ClientSocket.Listener() {
          @Override
          public ClientSocket accept() throws IOException {
            if (failures.getAndDecrement() > 0) {
              throw new IOException("Too many open files");
            }
            return super.accept();
          }
        };
    listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    CompletableFuture<Socket> admitted = new CompletableFuture<>();
    Thread thread = new Thread(new Acceptor(listener, admitted::complete));
    try (listener;
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort())) {
      thread.start();
      assertThat(closedLater(admitted.get()).getPort()).isEqualTo(client.getLocalPort());
    }
    thread.join();
    assertThat(log).singleElement().asString().contains("Too many open files", "ulimit -n");
  }
}
