package dev.winnow.proxy.mysql.statement;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.load.RejectWarnings;
import dev.winnow.proxy.load.ShownTable;
import dev.winnow.proxy.mysql.backend.RowResponse;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.FieldTypes;
import dev.winnow.proxy.mysql.packet.FieldValues;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answers that the proxy gives in the server's place, and their warnings. The proxy's own
 * statements clear the server's list of those, so after an intercepted statement it keeps one
 * itself, and answers SHOW WARNINGS from it.
 */
public final class Responses {
  // What SIGNAL gives. Some clients would raise an error for a row's own code.
  private static final int SIGNALLED_WARNING = 1642;
  private static final int MAX_LISTED = 1_100;
  private static final int MAX_QUESTION_LENGTH = 200;
  private static final int MAX_LIMIT_DIGITS = 9;

  private final PacketStream client;
  private final ServerSession server;
  private final ClientLoad load;
  private final boolean extendedMetadata;
  // Null while the server's own list is the true one.
  private @Nullable List<RowResponse.Warning> warnings;
  private long warningCount;

  public Responses(
      PacketStream client, ServerSession server, ClientLoad load, boolean extendedMetadata) {
    this.client = client;
    this.server = server;
    this.load = load;
    this.extendedMetadata = extendedMetadata;
  }

  /** A statement begins, whose warnings are the server's unless some are added here. */
  void clearWarnings() {
    warnings = null;
    warningCount = 0;
  }

  /** PDO tries to prepare SHOW WARNINGS, which MySQL refuses. That must not hide the rejects. */
  void prepareFailed() {
    if (warningCount == 0) {
      clearWarnings();
    }
  }

  /** Adds warnings, of which there are {@code count} in all, though fewer may be listed. */
  void addWarnings(List<RowResponse.Warning> listed, long count) {
    if (warnings == null) {
      warnings = new ArrayList<>(0);
    }
    warnings.addAll(listed.subList(0, Math.min(listed.size(), MAX_LISTED - warnings.size())));
    warningCount += count;
  }

  void warn(String message) {
    addWarnings(List.of(new RowResponse.Warning("Warning", SIGNALLED_WARNING, message)), 1);
  }

  /** Adds the rejects that the client has not been told of, and gives the count of all warnings. */
  long addRejects() {
    RejectWarnings rejects = load.takeWarnings();
    rejects.first().forEach(note -> warn(note.text()));
    long unlisted = rejects.count() - rejects.first().size();
    if (unlisted > 0) {
      addWarnings(
          List.of(new RowResponse.Warning("Note", SIGNALLED_WARNING, rejects.summary())), unlisted);
    }
    return warningCount;
  }

  /** The same packet with the count of the warnings that the proxy holds, rejects among them. */
  EndPacket withWarnings(EndPacket end) {
    addRejects();
    return warnings != null && end instanceof EndPacket.Ok ok ? ok.withWarnings(warningCount) : end;
  }

  /** The answer to a command that has failed in the proxy or in the engine. */
  public EndPacket error(DatabaseError error) {
    addRejects();
    addWarnings(
        List.of(
            new RowResponse.Warning("Error", ErrorPackets.code(error), ErrorPackets.text(error))),
        1);
    return new EndPacket.Err(ErrorPackets.payload(error, server.lastVariables().messages()));
  }

  /** Sends a result, and gives the packet that ends it. */
  EndPacket sendRows(
      List<ColumnDefinition> columns, List<List<byte @Nullable []>> rows, RowFormat format)
      throws IOException, DatabaseError {
    EndPacket eof = EndPacket.Ok.eof(server.statusFlags());
    client.write(new PayloadBuilder().lengthEncoded(columns.size()).build());
    for (ColumnDefinition column : columns) {
      client.write(column.payload());
    }
    client.write(eof.payload());
    for (List<byte @Nullable []> row : rows) {
      client.write(format.write(row, columns));
    }
    return eof;
  }

  /** A row of values that the server has not sent. */
  List<byte @Nullable []> encode(
      List<ColumnDefinition> columns, List<? extends @Nullable Object> values, RowFormat format) {
    WireCharset charset = server.lastVariables().messages();
    List<byte @Nullable []> row = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      row.add(FieldValues.bytes(format, columns.get(i).type(), values.get(i), charset));
    }
    return row;
  }

  /** Answers {@code SHOW winnow.name}. */
  EndPacket show(String name, RowFormat format) throws IOException, DatabaseError {
    clearWarnings();
    ShownTable table = load.show(name);
    addWarnings(List.of(), 0);
    if (table.warning() != null) {
      warn(table.warning());
    }
    List<ColumnDefinition> columns = new ArrayList<>();
    for (ShownTable.Column column : ShownTable.columns(name)) {
      int type = column.numeric() ? FieldTypes.LONG_LONG : FieldTypes.VAR_STRING;
      columns.add(ColumnDefinition.own(column.name(), type, extendedMetadata));
    }
    // The client's character set may have changed since the proxy last needed it.
    server.likelyVariables();
    List<List<byte @Nullable []>> rows = new ArrayList<>();
    table.rows().forEach(row -> rows.add(encode(columns, row, format)));
    return withWarnings(sendRows(columns, rows, format));
  }

  /** Answers a question about warnings that the proxy holds; null if the text is none. */
  @Nullable EndPacket showWarnings(String sql, RowFormat format) throws IOException, DatabaseError {
    if (warnings == null || sql.length() > MAX_QUESTION_LENGTH) {
      return null;
    }
    Cursor cursor = new Cursor(sql, server.lastVariables().syntax());
    if (cursor.take("SELECT")) {
      int start = cursor.index();
      boolean variable =
          cursor.takeVariable() != null && (!cursor.take('.') || cursor.takeName() != null);
      return variable && cursor.done() ? sendCount(cursor.textSince(start), format) : null;
    }
    boolean counts = cursor.take("SHOW", "COUNT");
    if (counts
        ? !(cursor.take('(') && cursor.take('*') && cursor.take(')'))
        : !cursor.take("SHOW")) {
      return null;
    }
    boolean onlyErrors = cursor.take("ERRORS");
    if (!onlyErrors && !cursor.take("WARNINGS")) {
      return null;
    }
    if (counts) {
      String variable = onlyErrors ? "@@session.error_count" : "@@session.warning_count";
      return cursor.done() ? sendCount(variable, format) : null;
    }
    int offset = 0;
    int limit = cursor.take("LIMIT") ? takeCount(cursor) : MAX_LISTED;
    if (cursor.take(',')) {
      offset = limit;
      limit = takeCount(cursor);
    }
    if (!cursor.done() || offset < 0 || limit < 0) {
      return null;
    }
    List<ColumnDefinition> columns =
        List.of(
            ColumnDefinition.own("Level", FieldTypes.VAR_STRING, extendedMetadata),
            ColumnDefinition.own("Code", FieldTypes.LONG | FieldTypes.UNSIGNED, extendedMetadata),
            ColumnDefinition.own("Message", FieldTypes.VAR_STRING, extendedMetadata));
    List<List<byte @Nullable []>> rows = new ArrayList<>();
    for (RowResponse.Warning line : listed(onlyErrors).skip(offset).limit(limit).toList()) {
      rows.add(encode(columns, List.of(line.level(), line.code(), line.message()), format));
    }
    load.session().lastCountWas(-1);
    return sendRows(columns, rows, format);
  }

  /** Null unless the variable counts warnings or errors. */
  private @Nullable EndPacket sendCount(String variable, RowFormat format)
      throws IOException, DatabaseError {
    String name = variable.toLowerCase(Locale.ROOT).replace("@@session.", "@@");
    if (!name.equals("@@error_count") && !name.equals("@@warning_count")) {
      return null;
    }
    load.session().lastCountWas(-1);
    long count = name.equals("@@error_count") ? listed(true).count() : warningCount;
    List<ColumnDefinition> columns =
        List.of(
            ColumnDefinition.own(
                variable, FieldTypes.LONG_LONG | FieldTypes.UNSIGNED, extendedMetadata));
    return sendRows(columns, List.of(encode(columns, List.of(count), format)), format);
  }

  private Stream<RowResponse.Warning> listed(boolean onlyErrors) {
    return Objects.requireNonNull(warnings).stream()
        .filter(line -> !onlyErrors || line.level().equals("Error"));
  }

  /** Negative unless a small whole number comes next. */
  private static int takeCount(Cursor cursor) {
    String digits = cursor.takeNumber();
    return digits != null
            && digits.length() <= MAX_LIMIT_DIGITS
            && digits.chars().allMatch(Character::isDigit)
        ? Integer.parseInt(digits)
        : -1;
  }
}
