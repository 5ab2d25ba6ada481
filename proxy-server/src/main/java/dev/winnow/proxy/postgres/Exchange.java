package dev.winnow.proxy.postgres;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server's answers to statements of the proxy's own, up to their Sync. */
final class Exchange {
  private static final int MAX_NOTICES = 1_000;
  private static final int LONGEST_NOTICE = 16 << 10;
  private static final long MAX_ROW_BYTES = 64 << 20;
  private static final int BYTES_FOR_EACH_ROW = 64;

  /** One statement's answer. */
  static final class Answer {
    final List<List<byte @Nullable []>> rows = new ArrayList<>(0);
    List<Integer> parameterTypes = List.of();
    @Nullable Shape shape;
    String tag = "";

    /** The number at the end of the tag; 0 if it has none. */
    long count() {
      int from = tag.lastIndexOf(' ') + 1;
      return from > 0 && Character.isDigit(tag.charAt(tag.length() - 1))
          ? Long.parseLong(tag, from, tag.length(), 10)
          : 0;
    }
  }

  final List<Answer> complete = new ArrayList<>();
  final List<byte[]> notices = new ArrayList<>(0);
  Answer current = new Answer();
  int parsed;
  private long rowBytes;
  @Nullable Diagnostic error;

  void take(int type, MessageReader server) throws IOException {
    switch (type) {
      case '1' -> parsed++;
      case 't' -> current.parameterTypes = Requests.types(new Body(server.body()));
      case 'T' -> current.shape = Shape.read(server.body());
      case 'D' -> row(server);
      case 'C', 'I' -> {
        current.tag = type == 'C' ? new Body(server.body()).name() : "";
        complete.add(current);
        current = new Answer();
      }
      case 'N' -> {
        if (notices.size() < MAX_NOTICES && server.left() <= LONGEST_NOTICE) {
          notices.add(server.body());
        }
      }
      default -> {}
    }
  }

  private void row(MessageReader server) throws IOException {
    rowBytes += server.left() + BYTES_FOR_EACH_ROW;
    if (rowBytes <= MAX_ROW_BYTES) {
      current.rows.add(Requests.values(new Body(server.body())));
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
