package dev.winnow.proxy.postgres.message;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of an ErrorResponse or a NoticeResponse, in their order and in the client's bytes. */
public final class Diagnostic {
  private final Map<Character, byte[]> fields = new LinkedHashMap<>();

  private Diagnostic() {}

  public static Diagnostic of(String severity, String state, byte[] message) {
    return new Diagnostic()
        .with('S', severity)
        .with('V', severity)
        .with('C', state)
        .with('M', message);
  }

  /** An error that ends the connection. Its message is ASCII, which every encoding reads. */
  public static Diagnostic fatal(String state, String message) {
    return of("FATAL", state, message.replace('\0', ' ').getBytes(StandardCharsets.US_ASCII));
  }

  public static Diagnostic read(byte[] bytes) throws MalformedMessage {
    Diagnostic diagnostic = new Diagnostic();
    MessageBody body = new MessageBody(bytes);
    for (int code = body.int8(); code != 0; code = body.int8()) {
      diagnostic.fields.put((char) code, body.text());
    }
    return diagnostic;
  }

  public Diagnostic with(char code, byte[] value) {
    fields.put(code, value);
    return this;
  }

  public Diagnostic with(char code, String ascii) {
    return with(code, ascii.getBytes(StandardCharsets.US_ASCII));
  }

  public byte @Nullable [] field(char code) {
    return fields.get(code);
  }

  public String state() {
    return ascii('C');
  }

  /** The server's function that raised it, which no locale changes. */
  public String routine() {
    return ascii('R');
  }

  public boolean endsSession() {
    String severity = ascii(fields.containsKey('V') ? 'V' : 'S');
    return severity.equals("FATAL") || severity.equals("PANIC");
  }

  /** Where in the statement the fault lies, in characters from 1; 0 if it is not said. */
  public int position() {
    String position = ascii('P');
    return position.matches("\\d{1,9}") ? Integer.parseInt(position) : 0;
  }

  /** The same with another position, or with none for 0. */
  public Diagnostic at(int position) {
    Diagnostic moved = new Diagnostic();
    moved.fields.putAll(fields);
    if (position > 0) {
      return moved.with('P', Integer.toString(position));
    }
    moved.fields.remove('P');
    return moved;
  }

  /** The same for a text that has so many characters before the statement. */
  public Diagnostic shifted(int characters) {
    return characters == 0 || position() == 0 ? this : at(position() + characters);
  }

  public byte[] body() {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    fields.forEach(
        (code, value) -> {
          body.write(code);
          body.writeBytes(value);
          body.write(0);
        });
    body.write(0);
    return body.toByteArray();
  }

  private String ascii(char code) {
    return new String(fields.getOrDefault(code, new byte[0]), StandardCharsets.US_ASCII);
  }
}
