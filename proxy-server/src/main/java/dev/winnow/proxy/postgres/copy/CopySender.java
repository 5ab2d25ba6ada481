package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.proxy.postgres.backend.Notices;
import dev.winnow.proxy.postgres.backend.OwnStatement;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.SelfSentRow;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends one COPY's rows to the server as a COPY, in the bytes that they came in. */
final class CopySender implements SelfSentRow.Sender {
  private final CopyRow.Shape insert;
  private final PostgresBackend backend;
  private final CopyTarget target;
  private final Dialect dialect;
  private final CopyDataWriter data;
  private final SequenceKeys sequenceKeys;
  private final SuspectColumns suspects = new SuspectColumns();
  private final boolean csv;
  private final String head;
  private final String tail;
  private Runnable meanwhile = () -> {};

  CopySender(
      CopyRow.Shape insert, PostgresBackend backend, CopyTarget target, CopyOptions options) {
    this.insert = insert;
    this.backend = backend;
    this.target = target;
    this.dialect = backend.server().dialect();
    this.data = new CopyDataWriter(options);
    this.sequenceKeys = new SequenceKeys(backend, target, dialect);
    this.csv = options.format() == CopyOptions.Format.CSV;
    this.head = "COPY " + dialect.quote(target.table().target()) + " (";
    this.tail =
        target.names().stream().map(dialect::quote).collect(Collectors.joining(", "))
            + ") FROM STDIN "
            + options.sql(target.names(), dialect);
  }

  CopyRow.Shape insert() {
    return insert;
  }

  /** The data of a COPY of no rows. */
  ByteBuffer noData() {
    return data.of(List.of(), null);
  }

  /** Runs the COPY without rows, which fires a statement's triggers all the same. */
  void sendNoRows() throws DatabaseError {
    OwnStatement copy = OwnStatement.copy(head + tail, noData());
    backend.notices().keep(() -> backend.statements().runForClient(copy, () -> {}));
  }

  /** Whether so many rows can go as one statement, though their keys may have to be read back. */
  boolean fitsOneStatement(long rows) throws DatabaseError {
    if (rows <= InsertFallback.MAX_PARAMETERS / target.slots().size()) {
      return true;
    }
    List<Column> generated =
        target.table().linkedKeys().stream()
            .flatMap(key -> key.columns().stream())
            .filter(column -> !target.names().contains(column.name()))
            .toList();
    return generated.isEmpty() || (data.takesNumbers() && sequenceKeys.give(generated));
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
    List<CopyRow> rows = Arrays.asList(sent.toArray(new CopyRow[0]));
    // Rows that are written again were accepted before, and some tables' rows are best not parted.
    boolean screens = writeOptions.answered() && !target.prefersOneStatement();
    List<Column> readBack = writeOptions.readBack();
    Notices.Work<List<WriteResult>> write =
        () -> screens ? screenAndSend(rows, readBack) : send(rows, readBack);
    return () ->
        writeOptions.answered()
            ? backend.notices().keepUnlessRetried(rows.size() > 1, write)
            : write.run();
  }

  @Override
  public void writeRow(Row sent, DataOutput out) throws IOException {
    CopyRow row = (CopyRow) sent;
    out.writeInt(row.bytes().length);
    out.write(row.bytes());
    out.writeInt(row.breaks());
  }

  @Override
  public Row readRow(RowSource source, DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new CopyRow(this, insert, bytes, in.readInt(), source, null);
  }

  private List<WriteResult> screenAndSend(List<CopyRow> rows, List<Column> readBack)
      throws DatabaseError {
    suspects.check(rows);
    try {
      List<WriteResult> results = send(rows, readBack);
      suspects.accepted(rows);
      return results;
    } catch (DatabaseError error) {
      suspects.refused(rows, error);
      throw error;
    }
  }

  private List<WriteResult> send(List<CopyRow> rows, List<Column> readBack) throws DatabaseError {
    if (readBack.isEmpty() && rows.stream().allMatch(row -> row.pins() == null)) {
      long count = copy(head + tail, rows, null);
      // Nothing tells which rows a trigger passed over, and only their number matters.
      List<WriteResult> results =
          new ArrayList<>(Collections.nCopies(rows.size(), WriteResult.ONE));
      Collections.fill(results.subList((int) count, rows.size()), WriteResult.NONE);
      return results;
    }
    SequenceKeys.Numbers numbers = data.takesNumbers() ? sequenceKeys.of(rows, readBack) : null;
    if (numbers == null) {
      return new InsertFallback(backend, target, readBack).write(rows);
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
      OwnStatement statement = OwnStatement.copy(sql, data.of(rows, numbers));
      count = backend.statements().runForClient(statement, meanwhile).count();
    } catch (DatabaseError error) {
      throw located(error, rows);
    }
    boolean mayPassOver =
        numbers == null && (target.rowTriggers() || target.table().has(TableTrait.TRIGGERS));
    if (count > rows.size() || (count < rows.size() && !mayPassOver)) {
      throw DatabaseError.refused(
          "The server stored %d rows of %d without an error, so Winnow cannot account for this COPY. Name the table in excludeTables."
              .formatted(count, rows.size()));
    }
    return count;
  }

  /** The error with its row and field, and blamed on the row if the field's type raised it. */
  private DatabaseError located(DatabaseError sent, List<CopyRow> rows) {
    String context = ServerError.context(sent);
    ErrorContext found = ErrorContext.in(context, target.table().target().name(), target.names());
    if (found == null) {
      return sent;
    }
    int row = rowAt(found.line(), rows);
    // The server counts from the start of this try. Once it has read all, it is past the last row.
    long line = rows.get(row < 0 ? rows.size() - 1 : row).source().line();
    DatabaseError error =
        ServerError.withContext(
            sent,
            found.renumbered(context, row < 0 ? line + 1 : line),
            backend.server().parameters());
    boolean reading = found.innermost() && (found.field() >= 0 || error.state().equals("22P04"));
    return (reading ? ServerError.blameValue(error, dialect) : error)
        .atValue(found.field())
        .atRow(row);
  }

  /** The server counts the line ends inside quotes, but not before it has seen a line end. */
  private int rowAt(int line, List<CopyRow> rows) {
    int last = 0;
    for (int i = 0; i < rows.size(); i++) {
      last += 1 + (i > 0 && csv ? rows.get(i).breaks() : 0);
      if (line <= last) {
        return i;
      }
    }
    return -1;
  }
}
