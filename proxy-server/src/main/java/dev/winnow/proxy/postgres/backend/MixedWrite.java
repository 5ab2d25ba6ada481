package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows that came by different ways, as those of an INSERT and a COPY may in a replay. */
record MixedWrite(List<PreparedWrite> parts) implements PreparedWrite {
  /** Divides rows where their sender changes. The rows of INSERT texts have none. */
  static PreparedWrite of(
      List<Row> rows, WriteOptions writeOptions, Function<List<Row>, PreparedWrite> inserts) {
    List<PreparedWrite> parts = new ArrayList<>(1);
    for (int from = 0; from < rows.size(); ) {
      SelfSentRow.Sender sender = senderOf(rows.get(from));
      int to = from + 1;
      while (to < rows.size() && Objects.equals(senderOf(rows.get(to)), sender)) {
        to++;
      }
      List<Row> part = rows.subList(from, to);
      parts.add(sender == null ? inserts.apply(part) : sender.prepare(part, writeOptions));
      from = to;
    }
    return parts.size() == 1 ? parts.get(0) : new MixedWrite(parts);
  }

  @Override
  public boolean oneStatement() {
    return false;
  }

  @Override
  public List<WriteResult> write() throws DatabaseError {
    List<WriteResult> results = new ArrayList<>();
    for (PreparedWrite part : parts) {
      try {
        results.addAll(part.write());
      } catch (DatabaseError error) {
        throw error.rowIndex() < 0 ? error : error.atRow(results.size() + error.rowIndex());
      }
    }
    return results;
  }

  private static SelfSentRow.@Nullable Sender senderOf(Row row) {
    return row instanceof SelfSentRow own ? own.sender() : null;
  }
}
