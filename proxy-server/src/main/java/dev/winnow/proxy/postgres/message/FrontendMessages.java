package dev.winnow.proxy.postgres.message;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The client's messages of the extended protocol, decoded. */
public final class FrontendMessages {
  private FrontendMessages() {}

  /** Asks for a statement to be prepared. A type of 0 is left to the server. */
  @SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
  public record Parse(String name, byte[] sql, List<Integer> types) {
    public static Parse read(byte[] bytes) throws MalformedMessage {
      MessageBody body = new MessageBody(bytes);
      Parse parse = new Parse(body.name(), body.text(), body.types());
      body.end();
      return parse;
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
      Bind bind =
          new Bind(body.name(), body.name(), Formats.read(body), body.values(), Formats.read(body));
      body.end();
      return bind;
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
}
