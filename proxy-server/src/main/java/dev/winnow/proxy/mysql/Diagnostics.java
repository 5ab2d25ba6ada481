package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.load.RejectWarnings;
import dev.winnow.proxy.mysql.backend.RowResponse;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.FieldTypes;
import dev.winnow.proxy.mysql.packet.RowFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Answers for the server when a client asks for the warnings of an intercepted statement, since the
 * proxy's own statements have cleared the server's.
 */
final class Diagnostics {
  // What SIGNAL gives. Some clients would raise an error for a row's own code.
  private static final int SIGNALLED_WARNING = 1642;
  private static final int MAX_LISTED = 1_100;
  private static final int LONGEST_QUESTION = 200;
  private static final Pattern QUESTION =
      Pattern.compile(
          "(?is)\\s*(?:/\\*.*?\\*/\\s*)?(?:SHOW\\s+(?<list>WARNINGS|ERRORS)"
              + "(?:\\s+LIMIT\\s+(?:(?<skip>\\d{1,9})\\s*,\\s*)?(?<most>\\d{1,9}))?"
              + "|SHOW\\s+COUNT\\s*\\(\\s*\\*\\s*\\)\\s*(?<counted>WARNINGS|ERRORS)"
              + "|SELECT\\s+(?<variable>@@(?:session\\.)?(?:warning|error)_count))\\s*;?\\s*");

  private final ClientSession session;
  private @Nullable List<RowResponse.Warning> held;
  private long count;

  Diagnostics(ClientSession session) {
    this.session = session;
  }

  /** The next answer is the server's again. */
  void clear() {
    held = null;
    count = 0;
  }

  /** PDO tries to prepare SHOW WARNINGS, which MySQL refuses. That must not hide the rejects. */
  void prepareFailed() {
    if (count == 0) {
      clear();
    }
  }

  /** Starts a list of the proxy's own, unless this statement has one. */
  List<RowResponse.Warning> own() {
    if (held == null) {
      held = new ArrayList<>(0);
    }
    return held;
  }

  boolean any() {
    return held != null;
  }

  long count() {
    return count;
  }

  void add(List<RowResponse.Warning> listed, long all) {
    own()
        .addAll(listed.subList(0, Math.max(0, Math.min(listed.size(), MAX_LISTED - own().size()))));
    count += all;
  }

  void warn(String message) {
    add(List.of(new RowResponse.Warning("Warning", SIGNALLED_WARNING, message)), 1);
  }

  void add(RejectWarnings notes) {
    notes.first().forEach(note -> warn(note.text()));
    if (notes.count() > notes.first().size()) {
      add(
          List.of(new RowResponse.Warning("Note", SIGNALLED_WARNING, notes.summary())),
          notes.count() - notes.first().size());
    }
  }

  void add(DatabaseError error) {
    add(
        List.of(
            new RowResponse.Warning("Error", ErrorPackets.code(error), ErrorPackets.text(error))),
        1);
  }

  /** Sends the rows of the answer and gives its end; null if the text is no such question. */
  @Nullable EndPacket answer(String sql, RowFormat format) throws IOException, DatabaseError {
    Matcher question =
        held == null || sql.length() > LONGEST_QUESTION ? null : QUESTION.matcher(sql);
    if (question == null || !question.matches()) {
      return null;
    }
    boolean onlyErrors = sql.toUpperCase(Locale.ROOT).contains("ERROR");
    List<RowResponse.Warning> lines =
        own().stream().filter(line -> !onlyErrors || line.level().equals("Error")).toList();
    if (question.group("list") == null) {
      String label =
          Objects.requireNonNullElse(
              question.group("variable"),
              onlyErrors ? "@@session.error_count" : "@@session.warning_count");
      long number = onlyErrors ? lines.size() : count;
      return send(List.of(column(label, FieldTypes.LONG_LONG)), List.of(List.of(number)), format);
    }
    return send(
        List.of(
            column("Level", FieldTypes.VAR_STRING),
            column("Code", FieldTypes.LONG),
            column("Message", FieldTypes.VAR_STRING)),
        lines.stream()
            .skip(number(question.group("skip"), 0))
            .limit(number(question.group("most"), Integer.MAX_VALUE))
            .map(line -> List.<Object>of(line.level(), line.code(), line.message()))
            .toList(),
        format);
  }

  private EndPacket send(List<ColumnDefinition> columns, List<List<Object>> rows, RowFormat format)
      throws IOException, DatabaseError {
    OwnResult result = new OwnResult(session, columns, format);
    for (List<Object> row : rows) {
      result.addValues(row);
    }
    return result.end();
  }

  private ColumnDefinition column(String label, int type) {
    return ColumnDefinition.own(label, type, session.capabilities.extendedMetadata());
  }

  private static int number(@Nullable String digits, int otherwise) {
    return digits == null ? otherwise : Integer.parseInt(digits);
  }
}
