package dev.winnow.proxy.mysql.packet;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Arrays;

/** The connection to a client or to the target, as numbered packets. */
public final class PacketStream {
  /** A frame of this length is followed by another of the same packet. */
  public static final int FULL_FRAME = 0xFF_FFFF;

  private static final int HEADER = 4;
  private static final int BUFFER = 16 << 10;

  private final InputStream in;
  private final OutputStream out;
  private final byte[] buffer = new byte[BUFFER];
  private int at;
  private int end;
  private boolean readsAhead;
  private int sequence;
  private int lastSequence;
  private boolean inPacket;

  public PacketStream(InputStream in, OutputStream out) {
    this.in = in;
    this.out = new BufferedOutputStream(out, BUFFER);
  }

  public static PacketStream of(Socket socket) throws IOException {
    return new PacketStream(socket.getInputStream(), socket.getOutputStream());
  }

  /** Until this is called no byte is read early, as TLS may begin after any packet. */
  public void readAhead() {
    readsAhead = true;
  }

  /** The number of the next packet that is written. */
  public int sequence() {
    return sequence;
  }

  public void sequence(int next) {
    sequence = next;
  }

  /** The number that the last frame had. */
  public int lastSequence() {
    return lastSequence;
  }

  /** Whether a packet is half written, so that nothing else can follow. */
  public boolean inPacket() {
    return inPacket;
  }

  /** Whether so many bytes can be read without waiting. */
  public boolean hasBuffered(int bytes) {
    return end - at >= bytes;
  }

  /** Waits for the next packet; false if the other side has left instead. */
  public boolean awaitPacket() throws IOException {
    return hasBuffered(1) || fill(1);
  }

  /** Reads a frame's header, and gives the length of what follows. */
  public int header() throws IOException {
    need(HEADER);
    int length = (buffer[at] & 0xFF) | (buffer[at + 1] & 0xFF) << 8 | (buffer[at + 2] & 0xFF) << 16;
    lastSequence = buffer[at + 3] & 0xFF;
    sequence = lastSequence + 1;
    at += HEADER;
    return length;
  }

  /** The first byte after a header, which stays unread; -1 for an empty frame. */
  public int first(int length) throws IOException {
    if (length == 0) {
      return -1;
    }
    need(1);
    return buffer[at] & 0xFF;
  }

  /** Reads a whole packet. */
  public byte[] read(int limit) throws IOException {
    return rest(header(), limit);
  }

  /** Reads the packet whose first header gave this length. */
  public byte[] rest(int length, int limit) throws IOException {
    byte[] payload = new byte[0];
    for (int frame = length; ; frame = header()) {
      if (frame > limit - payload.length) {
        throw new MalformedPacketException(
            "A packet is larger than the " + limit + " bytes allowed here.");
      }
      payload = append(payload, frame);
      if (frame < FULL_FRAME) {
        return payload;
      }
    }
  }

  /** The payload so far, with one more frame. */
  public byte[] append(byte[] payload, int length) throws IOException {
    byte[] longer = Arrays.copyOf(payload, payload.length + length);
    int buffered = Math.min(length, end - at);
    System.arraycopy(buffer, at, longer, payload.length, buffered);
    at += buffered;
    if (in.readNBytes(longer, payload.length + buffered, length - buffered) < length - buffered) {
      throw new EOFException("The connection ended within a packet.");
    }
    return longer;
  }

  public void skip(int length) throws IOException {
    copy(length, OutputStream.nullOutputStream());
  }

  /** Passes on the packet whose first header gave this length, in constant memory. */
  public void pass(int length, PacketStream to) throws IOException {
    need(Math.min(length, BUFFER));
    to.inPacket = true;
    for (int frame = length; ; frame = header()) {
      to.writeHeader(frame);
      copy(frame, to.out);
      if (frame < FULL_FRAME) {
        to.inPacket = false;
        return;
      }
    }
  }

  public void write(byte[] payload) throws IOException {
    for (int from = 0; ; from += FULL_FRAME) {
      int frame = Math.min(FULL_FRAME, payload.length - from);
      writeHeader(frame);
      out.write(payload, from, frame);
      if (frame < FULL_FRAME) {
        return;
      }
    }
  }

  public void send(byte[] payload) throws IOException {
    write(payload);
    flush();
  }

  public void flush() throws IOException {
    out.flush();
  }

  private void writeHeader(int length) throws IOException {
    out.write(
        new byte[] {(byte) length, (byte) (length >> 8), (byte) (length >> 16), (byte) sequence++});
  }

  private void copy(int length, OutputStream to) throws IOException {
    for (int left = length; left > 0; ) {
      need(1);
      int some = Math.min(left, end - at);
      to.write(buffer, at, some);
      at += some;
      left -= some;
    }
  }

  private void need(int bytes) throws IOException {
    if (!hasBuffered(bytes) && !fill(bytes)) {
      throw new EOFException("The connection has ended.");
    }
  }

  private boolean fill(int bytes) throws IOException {
    System.arraycopy(buffer, at, buffer, 0, end - at);
    end -= at;
    at = 0;
    while (end < bytes) {
      int read = in.read(buffer, end, (readsAhead ? BUFFER : bytes) - end);
      if (read < 0) {
        return false;
      }
      end += read;
    }
    return true;
  }
}
