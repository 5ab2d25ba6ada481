package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.ReturnedColumns;
import dev.winnow.internal.sql.Selection;
import dev.winnow.proxy.postgres.backend.ReturnedRows;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.values.ArrayParameters;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, and how far it has run. */
public final class Portal {
  /** The limit for a statement of a Query, whose rows all come, after their description. */
  public static final int QUERY = Integer.MIN_VALUE;

  private static final int BYTES_FOR_EACH_ELEMENT = 160;

  /**
   * What has come of dividing its arrays into rows. Unless they are, one row stands for the
   * statement.
   */
  enum Division {
    DIVIDED,
    EMPTY,
    NOT_UNDERSTOOD
  }

  private final ClientStatement statement;
  private final boolean intercepted;
  private final List<Integer> declared;
  private List<WireRow> rows;
  private Division division = Division.DIVIDED;
  private final Formats results;
  private final Deque<List<byte @Nullable []>> unfetched = new ArrayDeque<>(0);
  private @Nullable RowDescription shape;
  private boolean started;
  private long count;

  /** For a statement without parameters, whose results are text. */
  public Portal(ClientStatement statement, boolean intercepted) {
    this(
        statement,
        intercepted,
        List.of(),
        statement instanceof ClientStatement.Insertion insertion
            ? insertion.insert().rows(List.of())
            : List.of(),
        Formats.TEXT,
        statement instanceof ClientStatement.ShowOption show ? show.shape() : null);
  }

  Portal(
      ClientStatement statement,
      boolean intercepted,
      List<Integer> declared,
      List<WireRow> rows,
      Formats results,
      @Nullable RowDescription shape) {
    this.statement = statement;
    this.intercepted = intercepted;
    this.declared = declared;
    this.rows = rows;
    this.results = results;
    this.shape = shape;
  }

  /** For a statement whose text the proxy has not seen. */
  public static Portal unknown() {
    return new Portal(ClientStatement.Forwarded.UNKNOWN, false);
  }

  public ClientStatement statement() {
    return statement;
  }

  /** Whether the proxy answers for it. If not, its messages go to the server. */
  public boolean intercepted() {
    return intercepted;
  }

  /** Whether an Execute has been taken for it. */
  public boolean started() {
    return started;
  }

  public boolean returnsRows() {
    return statement instanceof ClientStatement.ShowOption
        || (statement instanceof ClientStatement.Insertion insertion
            && insertion.insert().returnsRows());
  }

  /** The answer to a Describe, for which the server may have to be asked. */
  public Replies.Writing describe(StatementDescriber describer) throws DatabaseError {
    return Replies.description(shape(describer), results);
  }

  /** Answers an execution. Like the server, it does not look past the limit to see the end. */
  public void fetch(int limit, Replies replies) throws IOException {
    if (limit == QUERY && returnsRows()) {
      replies.write(Replies.description(shape, results));
    }
    int sent = 0;
    for (; !unfetched.isEmpty() && (limit <= 0 || sent < limit); sent++) {
      replies.row(unfetched.remove());
    }
    if (limit > 0 && sent == limit) {
      replies.write(out -> out.message('s'));
      count = Math.max(0, count - sent);
    } else {
      replies.complete(
          statement instanceof ClientStatement.ShowOption ? "SHOW" : "INSERT 0 " + count);
      count = 0;
    }
  }

  List<WireRow> rows() {
    return rows;
  }

  Division division() {
    return division;
  }

  /** About how much memory {@link #divide} takes. */
  long weightOfElements() {
    Selection selection = rows.get(0).insert().text().selection();
    long most = 0;
    for (Selection.BoundArray array :
        selection == null ? List.<Selection.BoundArray>of() : selection.arrays()) {
      most += ArrayParameters.mostElements(rows.get(0).writtenParameters().get(array.parameter()));
    }
    return most * BYTES_FOR_EACH_ELEMENT;
  }

  /** Makes a row of each element of the arrays that its insert binds. */
  void divide(ArrayParameters arrays, WireCharset charset) throws DatabaseError {
    WireInsert insert = rows.get(0).insert();
    List<Parameter> written = rows.get(0).writtenParameters();
    List<Selection.Elements<Parameter>> elements = new ArrayList<>();
    for (Selection.BoundArray array : Objects.requireNonNull(insert.text().selection()).arrays()) {
      Selection.Elements<Parameter> divided =
          arrays.divide(written.get(array.parameter()), array, charset);
      if (divided == null) {
        division = Division.NOT_UNDERSTOOD;
        return;
      }
      elements.add(divided);
    }
    List<WireRow> all = insert.rows(written, elements);
    if (all.isEmpty()) {
      division = Division.EMPTY;
    } else {
      rows = all;
    }
  }

  Formats results() {
    return results;
  }

  /** Null if it returns no rows, or if nobody has needed to know. */
  @Nullable RowDescription knownShape() {
    return shape;
  }

  /** Null if it returns no rows. */
  private @Nullable RowDescription shape(StatementDescriber describer) throws DatabaseError {
    if (shape == null && statement instanceof ClientStatement.Insertion insertion) {
      shape = describer.shape(insertion, declared);
    }
    return shape;
  }

  /** One returned row for each of its own, which start at this index of the call. */
  List<List<byte @Nullable []>> returned(InsertResult call, int from, StatementDescriber describer)
      throws DatabaseError {
    int to = from + rows.size();
    // If the server has returned the columns, that saves asking for them.
    for (int i = from; i < to && shape == null; i++) {
      WriteResult result = call.result(i);
      if (result != null && result.returned() instanceof ReturnedRows returned) {
        shape = returned.shape();
      }
    }
    RowDescription columns = Objects.requireNonNull(shape(describer));
    List<List<byte @Nullable []>> all = new ArrayList<>(rows.size());
    List<@Nullable Column> sources = null;
    for (int i = from; i < to; i++) {
      WriteResult result = call.result(i);
      if (result != null && result.returned() instanceof ReturnedRows returned) {
        all.addAll(returned.rows());
      } else if (result == null || result.returned() != null) {
        if (sources == null) {
          String returning = rows.get(0).insert().text().returning();
          sources =
              ReturnedColumns.of(
                  returning, columns.names(describer.charset()), call.row(i).table());
        }
        all.add(
            encode(call.placeholderRow(i, sources, (value, column) -> value), columns, describer));
      }
    }
    return all;
  }

  void start() {
    started = true;
  }

  void ran(long written, List<List<byte @Nullable []>> returned) {
    count = written;
    unfetched.addAll(returned);
  }

  /** Takes the server's own answer to its statement. */
  void ranDirect(WriteResult answer) {
    count = answer.count();
    if (answer.returned() instanceof ReturnedRows returned) {
      shape = returned.shape();
      unfetched.addAll(returned.rows());
    }
  }

  /** Whether nothing more can be had of it. */
  boolean spent() {
    return intercepted && started && unfetched.isEmpty();
  }

  long weight() {
    if (!rows.isEmpty() && rows.get(0).insert().text().bindsArrays()) {
      // Its rows share the statement's parameters.
      return (long) rows.size() * rows.get(0).tuple().parameterCount() * BYTES_FOR_EACH_ELEMENT
          + rows.get(0).writtenParameters().stream().mapToLong(Parameter::weight).sum();
    }
    long weight = 0;
    for (WireRow row : rows) {
      weight += row.weight();
    }
    return weight;
  }

  /** A skipped row's value may be just what its column cannot hold; the client then gets NULL. */
  private List<byte @Nullable []> encode(
      List<@Nullable Object> values, RowDescription columns, StatementDescriber describer)
      throws DatabaseError {
    WireCharset charset = describer.charset();
    List<byte @Nullable []> row = new ArrayList<>(values.size());
    for (Object value : values) {
      int type = describer.baseType(columns.type(row.size()));
      row.add(
          value == null || Values.encode(type, true, value, charset) == null
              ? null
              : Values.encode(type, results.binary(row.size()), value, charset));
    }
    return row;
  }
}
