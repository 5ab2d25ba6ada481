package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.proxy.postgres.message.ClientMessages;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.MessageBody;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.message.RowDescription;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server's answers to statements of the proxy's own, up to their Sync. */
public final class Exchange {
  private static final int MAX_NOTICES = 1_000;
  private static final int MAX_NOTICE_BYTES = 16 << 10;
  private static final long MAX_ROW_BYTES = 64 << 20;
  private static final int BYTES_FOR_EACH_ROW = 64;

  /** One statement's answer. */
  public static final class Answer {
    public final List<List<byte @Nullable []>> rows = new ArrayList<>(0);
    public List<Integer> parameterTypes = List.of();
    public @Nullable RowDescription shape;
    public String tag = "";

    /** The number at the end of the tag; 0 if it has none. */
    public long count() {
      int from = tag.lastIndexOf(' ') + 1;
      return from > 0 && Character.isDigit(tag.charAt(tag.length() - 1))
          ? Long.parseLong(tag, from, tag.length(), 10)
          : 0;
    }
  }

  public final List<Answer> complete = new ArrayList<>();
  public final List<byte[]> notices = new ArrayList<>(0);
  Answer current = new Answer();
  int parsed;
  private long rowBytes;
  @Nullable Diagnostic error;

  void take(int type, MessageReader server) throws IOException {
    switch (type) {
      case '1' -> parsed++;
      case 't' -> current.parameterTypes = ClientMessages.types(new MessageBody(server.body()));
      case 'T' -> current.shape = RowDescription.read(server.body());
      case 'D' -> row(server);
      case 'C', 'I' -> {
        current.tag = type == 'C' ? new MessageBody(server.body()).name() : "";
        complete.add(current);
        current = new Answer();
      }
      case 'N' -> {
        if (notices.size() < MAX_NOTICES && server.left() <= MAX_NOTICE_BYTES) {
          notices.add(server.body());
        }
      }
      default -> {}
    }
  }

  private void row(MessageReader server) throws IOException {
    rowBytes += server.left() + BYTES_FOR_EACH_ROW;
    if (rowBytes <= MAX_ROW_BYTES) {
      current.rows.add(ClientMessages.values(new MessageBody(server.body())));
    }
  }

  /** Fails if rows were passed over for want of room. */
  void checkSize() throws DatabaseError {
    if (rowBytes > MAX_ROW_BYTES) {
      throw DatabaseError.own(
          SqlStates.TOO_LARGE,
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
