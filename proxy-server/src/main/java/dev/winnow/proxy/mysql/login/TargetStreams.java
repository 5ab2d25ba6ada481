package dev.winnow.proxy.mysql.login;

import dev.winnow.proxy.mysql.packet.PacketStream;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** The target's side of a connection, whose failures must be told from the client's. */
public final class TargetStreams {
  /** The target has gone. */
  public static final class LostException extends IOException {
    private static final long serialVersionUID = 1L;

    LostException(@Nullable IOException cause) {
      super("The connection to the database was lost.", cause);
    }
  }

  private TargetStreams() {}

  static PacketStream packets(Socket target) throws IOException {
    InputStream input =
        new FilterInputStream(target.getInputStream()) {
          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int read;
            try {
              read = in.read(bytes, offset, length);
            } catch (SocketTimeoutException onlySilent) {
              throw onlySilent;
            } catch (IOException failure) {
              throw new LostException(failure);
            }
            if (read < 0) {
              throw new LostException(null);
            }
            return read;
          }
        };
    OutputStream output =
        new FilterOutputStream(target.getOutputStream()) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws LostException {
            try {
              out.write(bytes, offset, length);
            } catch (IOException failure) {
              throw new LostException(failure);
            }
          }
        };
    return new PacketStream(input, output);
  }
}
