package dev.winnow.proxy.postgres;

import dev.winnow.proxy.postgres.backend.ServerFlavor;
import dev.winnow.proxy.postgres.backend.ServerParameters;
import dev.winnow.proxy.postgres.client.StatementLocation;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.FrontendMessages;
import dev.winnow.proxy.postgres.message.FrontendWriter;
import dev.winnow.proxy.postgres.message.MalformedMessage;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.message.StartupPacket;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.StatementParser;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.text.WireCharset;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Any bytes are decoded, or refused as malformed or cut short. Nothing else may happen. */
public final class MessagesTarget {
  private static final int MAX_BYTES = 1_000;

  private MessagesTarget() {}

  public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
    InputStream stream = new ByteArrayInputStream(bytes);
    try {
      // No message has the type 0, and no packet that opens a connection starts otherwise.
      if (bytes.length > 0 && bytes[0] == 0) {
        StartupPacket.read(stream).settings();
      }
      MessageReader in = new MessageReader(stream);
      for (int type = in.next(); type >= 0; type = in.next()) {
        if (in.left() <= MAX_BYTES) {
          decode(type, in.body());
        }
      }
    } catch (MalformedMessage | EOFException refused) {
      // The session would end with this reason.
    }
  }

  private static void decode(int type, byte[] body) throws IOException {
    switch (type) {
      case 'P' -> statement(FrontendMessages.Parse.read(body).sql());
      case 'B' -> bind(FrontendMessages.Bind.read(body));
      case 'D', 'C' -> FrontendMessages.Subject.read(body);
      case 'E' -> FrontendMessages.Execute.read(body);
      case 'T' -> RowDescription.read(body).names(WireCharset.UTF8);
      case 'S' -> new ServerParameters(ServerFlavor.POSTGRES).update(body);
      case 'N' -> Diagnostic.read(Diagnostic.read(body).shifted(1).body());
      default -> {}
    }
  }

  private static void statement(byte[] text) {
    TextRules textRules = new ServerParameters(ServerFlavor.POSTGRES).textRules();
    String sql = textRules.charset().decode(text);
    if (new StatementParser(ServerFlavor.POSTGRES.dialect()).prepared(sql, textRules)
            instanceof ClientStatement.Insertion insertion
        && insertion.sources().size() != insertion.insert().text().parameterCount()) {
      throw new AssertionError("A parameter has no source");
    }
    for (int position = 1; position < 4; position++) {
      new StatementLocation(sql.substring(sql.length() / 2), 0).positionOf(sql, position);
    }
  }

  /** What the proxy writes for a Bind's values is read as the same values. */
  private static void bind(FrontendMessages.Bind bind) throws IOException {
    if (!bind.formats().fit(bind.values().size())) {
      return;
    }
    List<Argument> arguments = new ArrayList<>();
    for (byte[] value : bind.values()) {
      arguments.add(new Argument(0, bind.formats().binary(arguments.size()), value));
    }
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    MessageWriter out = new MessageWriter(sent);
    new FrontendWriter(out).bind(bind.portal(), bind.statement(), arguments, bind.results());
    out.flush();
    MessageReader in = new MessageReader(new ByteArrayInputStream(sent.toByteArray()));
    in.next();
    FrontendMessages.Bind again = FrontendMessages.Bind.read(in.body());
    if (in.next() >= 0 || !Arrays.deepEquals(again.values().toArray(), bind.values().toArray())) {
      throw new AssertionError("A Bind changed on its way");
    }
  }
}
