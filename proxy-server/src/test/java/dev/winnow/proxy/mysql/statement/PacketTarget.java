package dev.winnow.proxy.mysql.statement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.proxy.mysql.backend.Literals;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.text.WireCharset;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Any bytes give packets and values, or an IOException: nothing else. */
public final class PacketTarget {
  private interface Decoding {
    void run() throws IOException;
  }

  private PacketTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    PacketStream packets =
        new PacketStream(new ByteArrayInputStream(input), OutputStream.nullOutputStream());
    List<ColumnDefinition> columns = new ArrayList<>();
    ParameterBindings bindings = new ParameterBindings(3);
    attempt(
        () -> {
          while (packets.awaitPacket()) {
            byte[] payload = packets.read(1 << 10);
            attempt(() -> ending(payload));
            attempt(() -> rows(payload, columns));
            attempt(() -> columns.add(ColumnDefinition.of(payload)));
            attempt(() -> bindings.read(payload, WireCharset.UTF8).forEach(Literals::of));
          }
        });
  }

  private static void ending(byte[] payload) throws IOException {
    EndPacket end = EndPacket.of(payload);
    assertThat(EndPacket.of(end.payload()).payload()).isEqualTo(end.payload());
    if (end instanceof EndPacket.Err err) {
      assertThat(ErrorPackets.payload(ErrorPackets.of(err, WireCharset.UTF8), WireCharset.UTF8))
          .isEqualTo(payload);
    }
  }

  private static void rows(byte[] payload, List<ColumnDefinition> columns) throws IOException {
    for (RowFormat format : RowFormat.values()) {
      byte[] again = format.write(format.read(payload, columns), columns);
      assertThat(format.write(format.read(again, columns), columns)).isEqualTo(again);
    }
  }

  private static void attempt(Decoding decoding) {
    try {
      decoding.run();
    } catch (IOException refused) {
      // The one failure that is allowed.
    }
  }
}
