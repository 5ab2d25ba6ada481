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
import dev.winnow.proxy.postgres.backend.SelfSentRow;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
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
  private final CopyTarget target;
  private final Dialect dialect;
  private final CopyDataWriter data;
  private final SequenceKeys sequenceKeys;
  private final SuspectColumns suspects = new SuspectColumns();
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
      CopyTarget target,
      CopyOptions options,
      Dialect dialect) {
    this.insert = insert;
    this.channel = channel;
    this.target = target;
    this.dialect = dialect;
    this.data = new CopyDataWriter(options);
    this.sequenceKeys = new SequenceKeys(channel.backend(), target, dialect);
    this.head = "COPY " + dialect.quote(target.table().id()) + " (";
    this.tail =
        target.names().stream().map(dialect::quote).collect(Collectors.joining(", "))
            + ") FROM STDIN "
            + options.sql(target.names(), dialect);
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
    boolean doubted = writeOptions.answered() && !target.prefersOneStatement();
    return new Prepared(
        () ->
            doubted ? tryOut(rows, writeOptions.readBack()) : write(rows, writeOptions.readBack()));
  }

  @Override
  public RowCodec newCodec() {
    return new CopyRowCodec(this);
  }

  private List<WriteResult> tryOut(List<CopyRow> rows, List<Column> readBack) throws DatabaseError {
    suspects.check(rows);
    List<WriteResult> results;
    try {
      results = write(rows, readBack);
    } catch (DatabaseError error) {
      suspects.refused(rows, error);
      throw error;
    }
    suspects.accepted(rows);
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
    SequenceKeys.Numbers numbers = data.takesNumbers() ? sequenceKeys.of(rows, readBack) : null;
    if (numbers == null) {
      return new RowInserts(channel, target, dialect, readBack).write(rows);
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

  private long copy(String sql, List<CopyRow> rows, SequenceKeys.@Nullable Numbers numbers)
      throws DatabaseError {
    long count;
    try {
      count = channel.copy(sql, data.of(rows, numbers), meanwhile);
    } catch (DatabaseError error) {
      throw CopyErrors.located(error, target, rows, dialect, channel);
    }
    boolean mayPassOver =
        numbers == null
            && (target.rowTriggers()
                || target.table().insertTraits().has(TableInsertTraits.Trait.TRIGGERS));
    if (count > rows.size() || (count < rows.size() && !mayPassOver)) {
      throw DatabaseError.own(
          SqlStates.REFUSED,
          "The server stored %d rows of %d without an error, so Winnow cannot account for this COPY. Name the table in excludeTables."
              .formatted(count, rows.size()));
    }
    return count;
  }
}
