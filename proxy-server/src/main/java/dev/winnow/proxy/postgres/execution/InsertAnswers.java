package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.ReturnedColumns;
import dev.winnow.proxy.postgres.ClientSession;
import dev.winnow.proxy.postgres.backend.ReturnedRows;
import dev.winnow.proxy.postgres.message.Field;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.text.WireCharset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each execution of a call its count, and one returned row for each row that it sent. */
final class InsertAnswers {
  private final ClientSession session;
  private final InsertResult call;
  private final @Nullable DatabaseError failure;

  /** The failure is that of a later execution of the call, if there was one. */
  InsertAnswers(ClientSession session, InsertResult call, @Nullable DatabaseError failure) {
    this.session = session;
    this.call = call;
    this.failure = failure;
  }

  /** The portal's rows start at this index of the call. */
  void give(Portal portal, int from) throws DatabaseError {
    int to = from + portal.rows.size();
    List<List<byte @Nullable []>> rows =
        portal.returnsRows() ? returned(portal, from, to) : List.of();
    long count = count(from, to);
    // In a batch pgjdbc drops the keys of a statement that counts 0, and the later ones move up.
    boolean dropsKeys =
        count == 0
            && !rows.isEmpty()
            && session.options.clientIsPgjdbc()
            && session.clientLoad.session().options().skippedRowCount().isEmpty();
    portal.ran(dropsKeys ? 1 : count, rows);
  }

  private long count(int from, int to) {
    if (failure == null || failure.state().equals(SqlStates.STOPPED)) {
      return session.clientLoad.updateCount(call, from, to);
    }
    // As without the proxy, a statement has its count though a later one fails the transaction.
    long count = 0;
    for (int i = from; i < to; i++) {
      WriteResult result = call.result(i);
      count += result == null ? 0 : result.count();
    }
    return count;
  }

  private List<List<byte @Nullable []>> returned(Portal portal, int from, int to)
      throws DatabaseError {
    RowDescription shape = shape(portal, from, to);
    portal.shape = shape;
    List<List<byte @Nullable []>> rows = new ArrayList<>(to - from);
    List<@Nullable Column> sources = null;
    for (int i = from; i < to; i++) {
      WriteResult result = call.result(i);
      if (result != null && result.returned() instanceof ReturnedRows returned) {
        rows.addAll(returned.rows());
      } else if (result == null || result.returned() != null) {
        if (sources == null) {
          List<String> labels =
              shape.fields(session.wire.charset()).stream().map(Field::name).toList();
          sources =
              ReturnedColumns.of(
                  portal.rows.get(0).insert().text().returning(), labels, call.row(i).table());
        }
        rows.add(
            encode(
                call.placeholderRow(i, sources, (value, column) -> value), shape, portal.results));
      }
    }
    return rows;
  }

  private RowDescription shape(Portal portal, int from, int to) throws DatabaseError {
    if (portal.shape != null) {
      return portal.shape;
    }
    for (int i = from; i < to; i++) {
      WriteResult result = call.result(i);
      if (result != null && result.returned() instanceof ReturnedRows returned) {
        return returned.shape();
      }
    }
    return Objects.requireNonNull(
        session.descriptions.shape((ClientStatement.Insertion) portal.command, portal.declared));
  }

  /** A skipped row's value may be just what its column cannot hold; the client then gets NULL. */
  private List<byte @Nullable []> encode(
      List<@Nullable Object> values, RowDescription shape, Formats formats) throws DatabaseError {
    WireCharset charset = session.wire.charset();
    List<byte @Nullable []> row = new ArrayList<>(values.size());
    for (Object value : values) {
      int type = session.descriptions.baseType(shape.type(row.size()));
      boolean binary = formats.binary(row.size());
      boolean readable = value != null && Values.encode(type, true, value, charset) != null;
      row.add(
          readable ? Values.encode(type, binary, Objects.requireNonNull(value), charset) : null);
    }
    return row;
  }
}
