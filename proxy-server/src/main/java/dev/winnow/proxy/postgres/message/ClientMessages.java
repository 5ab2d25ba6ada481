package dev.winnow.proxy.postgres.message;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The client's messages of the extended protocol, decoded. */
public final class ClientMessages {
  private ClientMessages() {}

  /** Asks for a statement to be prepared. A type of 0 is left to the server. */
  @SuppressWarnings("ArrayRecordComponent")
  public // Nobody changes or compares the bytes.
  record Parse(String name, byte[] sql, List<Integer> types) {
    public static Parse read(byte[] bytes) throws MalformedMessage {
      MessageBody body = new MessageBody(bytes);
      String name = body.name();
      byte[] sql = body.text();
      List<Integer> types = ClientMessages.types(body);
      body.end();
      return new Parse(name, sql, types);
    }
  }

  /** Gives a statement its parameters. */
  public record Bind(
      String portal,
      String statement,
      Formats formats,
      List<byte @Nullable []> values,
      Formats results) {
    public static Bind read(byte[] bytes) throws MalformedMessage {
      MessageBody body = new MessageBody(bytes);
      String portal = body.name();
      String statement = body.name();
      Formats formats = Formats.read(body);
      List<byte @Nullable []> values = ClientMessages.values(body);
      Formats results = Formats.read(body);
      body.end();
      return new Bind(portal, statement, formats, values, results);
    }
  }

  /** What a Describe or a Close is about. */
  public record Subject(boolean portal, String name) {
    public static Subject read(byte[] bytes) throws MalformedMessage {
      MessageBody body = new MessageBody(bytes);
      int kind = body.int8();
      if (kind != 'P' && kind != 'S') {
        throw new MalformedMessage("a message names neither a statement nor a portal");
      }
      Subject subject = new Subject(kind == 'P', body.name());
      body.end();
      return subject;
    }
  }

  /** Runs a portal. A limit of 0 or less is none. */
  public record Execute(String portal, int limit) {
    public static Execute read(byte[] bytes) throws MalformedMessage {
      MessageBody body = new MessageBody(bytes);
      Execute execute = new Execute(body.name(), body.int32());
      body.end();
      return execute;
    }
  }

  /** A counted list of OIDs. */
  public static List<Integer> types(MessageBody body) throws MalformedMessage {
    int count = body.count(Integer.BYTES);
    List<Integer> types = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      types.add(body.int32());
    }
    return types;
  }

  /** A counted list of values, as in a Bind or a DataRow. */
  public static List<byte @Nullable []> values(MessageBody body) throws MalformedMessage {
    int count = body.count(Integer.BYTES);
    List<byte @Nullable []> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      values.add(body.value());
    }
    return values;
  }
}
