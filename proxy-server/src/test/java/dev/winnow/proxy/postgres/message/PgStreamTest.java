package dev.winnow.proxy.postgres.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class PgStreamTest {
  @Test
  void aSenderThatStopsWithinAMessageIsRefused() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket listener = new ServerSocket(0, 1, loopback);
        Socket sender = new Socket(loopback, listener.getLocalPort());
        Socket accepted = listener.accept()) {
      PgStream stream = PgStream.of(accepted);
      sender.getOutputStream().write(new byte[] {'B', 0, 0, 0, 9, 1});
      stream.in().next();
      assertThatThrownBy(() -> stream.nextWithin(stream.in().left(), 1))
          .isInstanceOf(FatalError.class);
      assertThat(accepted.getSoTimeout()).isZero();
    }
  }
}
