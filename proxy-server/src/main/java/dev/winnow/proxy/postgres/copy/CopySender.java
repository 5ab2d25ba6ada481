package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.proxy.postgres.CopyChannel;
import dev.winnow.proxy.postgres.SelfSentRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends one COPY's rows to the server as a COPY, in the bytes that they came in. */
final class CopySender implements SelfSentRow.Sender {
  final CopyInsert insert;
  private final CopyChannel channel;
  private final Destination destination;
  private final Dialect dialect;
  private final CopyData data;
  private final Numbering numbering;
  private final Doubts doubts = new Doubts();
  private final String head;
  private final String tail;
  private Runnable meanwhile = () -> {};

  private interface Writing {
    List<WriteResult> write() throws DatabaseError;
  }

  private record Prepared(Writing writing) implements PreparedWrite {
    @Override
    public boolean oneStatement() {
      return false;
    }

    @Override
    public List<WriteResult> write() throws DatabaseError {
      return writing.write();
    }
  }

  CopySender(
      CopyInsert insert,
      CopyChannel channel,
      Destination destination,
      CopyOptions options,
      Dialect dialect) {
    this.insert = insert;
    this.channel = channel;
    this.destination = destination;
    this.dialect = dialect;
    this.data = new CopyData(options);
    this.numbering = new Numbering(channel.backend(), destination, dialect);
    this.head = "COPY " + dialect.quote(destination.table().id()) + " (";
    this.tail =
        destination.names().stream().map(dialect::quote).collect(Collectors.joining(", "))
            + ") FROM STDIN "
            + options.sql(destination.names(), dialect);
  }

  /** The statement for a part of the rows. */
  String sql() {
    return head + tail;
  }

  /** The data of a COPY of no rows. */
  List<ByteBuffer> noData() {
    return data.of(List.of(), null);
  }

  /** Sets what is done while the server works on some rows. */
  void meanwhile(Runnable work) {
    meanwhile = work;
  }

  /**
   * The rows were one statement, so they stay one whatever {@link WriteOptions#mergeLimits} says.
   */
  @Override
  public PreparedWrite prepare(List<Row> sent, WriteOptions writeOptions) {
    List<CopyRow> rows = new ArrayList<>(sent.size());
    sent.forEach(row -> rows.add((CopyRow) row));
    // Rows that are written again were accepted before, and some tables' rows are best not parted.
    boolean doubted = writeOptions.answered() && !destination.bestWhole();
    return new Prepared(
        () ->
            doubted ? tryOut(rows, writeOptions.readBack()) : write(rows, writeOptions.readBack()));
  }

  @Override
  public RowCodec newCodec() {
    return new CopyRowCodec(this);
  }

  private List<WriteResult> tryOut(List<CopyRow> rows, List<Column> readBack) throws DatabaseError {
    doubts.check(rows);
    List<WriteResult> results;
    try {
      results = write(rows, readBack);
    } catch (DatabaseError error) {
      doubts.refused(rows, error);
      throw error;
    }
    doubts.accepted(rows);
    return results;
  }

  private List<WriteResult> write(List<CopyRow> rows, List<Column> readBack) throws DatabaseError {
    if (readBack.isEmpty() && rows.stream().allMatch(row -> row.pins == null)) {
      long count = copy(sql(), rows, null);
      // Nothing tells which rows a trigger passed over, and only their number matters.
      List<WriteResult> results =
          new ArrayList<>(Collections.nCopies(rows.size(), WriteResult.ONE));
      Collections.fill(results.subList((int) count, rows.size()), WriteResult.NONE);
      return results;
    }
    Numbering.Numbers numbers = data.takesNumbers() ? numbering.of(rows, readBack) : null;
    if (numbers == null) {
      return new RowInserts(channel, destination, dialect, readBack).write(rows);
    }
    copy(head + dialect.quote(numbers.column().name()) + ", " + tail, rows, numbers);
    List<WriteResult> results = new ArrayList<>(rows.size());
    for (long number : numbers.values()) {
      results.add(
          readBack.isEmpty()
              ? WriteResult.ONE
              : new WriteResult(1, Map.of(numbers.column(), number), null));
    }
    return results;
  }

  private long copy(String sql, List<CopyRow> rows, Numbering.@Nullable Numbers numbers)
      throws DatabaseError {
    long count;
    try {
      count = channel.copy(sql, data.of(rows, numbers), meanwhile);
    } catch (DatabaseError error) {
      throw CopyErrors.located(error, destination, rows, dialect, channel);
    }
    boolean mayPassOver =
        numbers == null
            && (destination.rowTriggers()
                || destination.table().insertTraits().has(TableInsertTraits.Trait.TRIGGERS));
    if (count > rows.size() || (count < rows.size() && !mayPassOver)) {
      throw DatabaseError.own(
          SqlStates.REFUSED,
          "The server stored %d rows of %d without an error, so Winnow cannot account for this COPY. Name the table in excludeTables."
              .formatted(count, rows.size()));
    }
    return count;
  }
}
