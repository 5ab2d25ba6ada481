package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.MessageBody;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The server's answers to statements of the proxy's own, up to their Sync. */
public final class Exchange {

  private static final long MAX_ROW_BYTES = 64 << 20;
  private static final int BYTES_FOR_EACH_ROW = 64;

  /** One statement's answer. */
  public record Answer(
      String tag,
      List<Integer> parameterTypes,
      @Nullable RowDescription shape,
      List<List<byte @Nullable []>> rows) {
    /** The values of a row's last columns, in which it has returned these keys as text. */
    public Map<Column, Object> keys(int row, List<Column> columns, WireCharset charset) {
      if (columns.isEmpty()) {
        return Map.of();
      }
      Map<Column, Object> keys = new LinkedHashMap<>(4);
      int first = Objects.requireNonNull(shape).width() - columns.size();
      for (int i = 0; i < columns.size(); i++) {
        byte[] key = rows.get(row).get(first + i);
        if (key != null) {
          keys.put(columns.get(i), Values.decode(shape.type(first + i), false, key, charset));
        }
      }
      return keys;
    }

    /** The number at the end of the tag; 0 if it has none. */
    public long count() {
      int from = tag.lastIndexOf(' ') + 1;
      return from > 0 && Character.isDigit(tag.charAt(tag.length() - 1))
          ? Long.parseLong(tag, from, tag.length(), 10)
          : 0;
    }
  }

  private final List<Answer> answers = new ArrayList<>();
  private final Notices notices;
  private List<Integer> parameterTypes = List.of();
  private @Nullable RowDescription shape;
  private List<List<byte @Nullable []>> rows = new ArrayList<>(0);
  private int parsed;
  private long rowBytes;
  private @Nullable Diagnostic error;
  private boolean askedForData;

  Exchange(Notices notices) {
    this.notices = notices;
  }

  /** One for each statement that has completed. */
  public List<Answer> answers() {
    return answers;
  }

  /** Whether a COPY has come as far as asking for its data. */
  boolean askedForData() {
    return askedForData;
  }

  /** How many statements the server has prepared. */
  int parsed() {
    return parsed;
  }

  @Nullable Diagnostic error() {
    return error;
  }

  /** Takes what has come since the last statement completed. */
  Answer endAnswer(String tag) {
    Answer answer = new Answer(tag, parameterTypes, shape, rows);
    shape = null;
    rows = new ArrayList<>(0);
    return answer;
  }

  void take(int type, MessageReader server) throws IOException {
    switch (type) {
      case '1' -> parsed++;
      case 't' -> parameterTypes = new MessageBody(server.body()).types();
      case 'T' -> shape = RowDescription.read(server.body());
      case 'D' -> row(server);
      case 'C' -> answers.add(endAnswer(new MessageBody(server.body()).name()));
      case 'I' -> answers.add(endAnswer(""));
      case 'N' -> notices.add(server);
      case 'G' -> askedForData = true;
      default -> {}
    }
  }

  private void row(MessageReader server) throws IOException {
    rowBytes += server.left() + BYTES_FOR_EACH_ROW;
    if (rowBytes <= MAX_ROW_BYTES) {
      rows.add(new MessageBody(server.body()).values());
    }
  }

  /** Fails if rows were passed over for want of room. */
  void checkSize() throws DatabaseError {
    if (rowBytes > MAX_ROW_BYTES) {
      throw DatabaseError.tooLarge(
          "What these inserts return takes more than 64 MB, and the proxy must hold it. Return"
              + " less, or send fewer rows at once.");
    }
  }

  void failed(Diagnostic failure) {
    if (error == null) {
      error = failure;
    }
  }
}
