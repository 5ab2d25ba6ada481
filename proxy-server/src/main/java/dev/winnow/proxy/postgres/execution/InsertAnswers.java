package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.ReturnedColumns;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.postgres.backend.ReturnedRows;
import dev.winnow.proxy.postgres.backend.ServerParameters;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.text.WireCharset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each execution of a call its count, and one returned row for each row that it sent. */
public final class InsertAnswers {
  private final ClientLoad load;
  private final ServerParameters parameters;
  private final StatementDescriber describer;
  private final boolean pgjdbc;

  /** The settings are those of the client's start-up packet. */
  public InsertAnswers(
      ClientLoad load,
      ServerParameters parameters,
      StatementDescriber describer,
      Map<String, String> settings) {
    this.load = load;
    this.parameters = parameters;
    this.describer = describer;
    // It always sends these two, in this spelling, whatever the application calls itself.
    this.pgjdbc = "ISO".equals(settings.get("DateStyle")) && settings.containsKey("TimeZone");
  }

  /** The portal's rows start at this index of the call. A later execution may have failed. */
  void give(Portal portal, InsertResult call, int from) throws DatabaseError {
    int to = from + portal.rows().size();
    List<List<byte @Nullable []>> rows =
        portal.returnsRows() ? returned(portal, call, from, to) : List.of();
    long count = count(call, from, to);
    // In a batch pgjdbc drops the keys of a statement that counts 0, and the later ones move up.
    boolean dropsKeys =
        count == 0
            && !rows.isEmpty()
            && pgjdbc
            && load.session().options().skippedRowCount().isEmpty();
    portal.ran(dropsKeys ? 1 : count, rows);
  }

  private long count(InsertResult call, int from, int to) {
    DatabaseError failure = call.failure();
    if (failure == null || failure.state().equals(SqlStates.STOPPED)) {
      return load.updateCount(call, from, to);
    }
    // As without the proxy, a statement has its count though a later one fails the transaction.
    long count = 0;
    for (int i = from; i < to; i++) {
      WriteResult result = call.result(i);
      count += result == null ? 0 : result.count();
    }
    return count;
  }

  private List<List<byte @Nullable []>> returned(Portal portal, InsertResult call, int from, int to)
      throws DatabaseError {
    for (int i = from; i < to && portal.knownShape() == null; i++) {
      WriteResult result = call.result(i);
      if (result != null && result.returned() instanceof ReturnedRows returned) {
        portal.learn(returned.shape());
      }
    }
    RowDescription shape = Objects.requireNonNull(portal.shape(describer));
    List<List<byte @Nullable []>> rows = new ArrayList<>(to - from);
    List<@Nullable Column> sources = null;
    for (int i = from; i < to; i++) {
      WriteResult result = call.result(i);
      if (result != null && result.returned() instanceof ReturnedRows returned) {
        rows.addAll(returned.rows());
      } else if (result == null || result.returned() != null) {
        if (sources == null) {
          String returning = portal.rows().get(0).insert().text().returning();
          sources =
              ReturnedColumns.of(returning, shape.names(parameters.charset()), call.row(i).table());
        }
        rows.add(
            encode(
                call.placeholderRow(i, sources, (value, column) -> value),
                shape,
                portal.results()));
      }
    }
    return rows;
  }

  /** A skipped row's value may be just what its column cannot hold; the client then gets NULL. */
  private List<byte @Nullable []> encode(
      List<@Nullable Object> values, RowDescription shape, Formats formats) throws DatabaseError {
    WireCharset charset = parameters.charset();
    List<byte @Nullable []> row = new ArrayList<>(values.size());
    for (Object value : values) {
      int type = describer.baseType(shape.type(row.size()));
      row.add(
          value == null || Values.encode(type, true, value, charset) == null
              ? null
              : Values.encode(type, formats.binary(row.size()), value, charset));
    }
    return row;
  }
}
