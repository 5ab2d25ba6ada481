package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.ReturnedColumns;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.session.Arrival;
import dev.winnow.internal.vendor.mysql.MySqlFamilyDialect;
import dev.winnow.proxy.mysql.backend.RowResponse;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands an insert's rows to the engine, and words the answer as the server would. */
final class InsertRunner {
  private final ClientSession session;

  InsertRunner(ClientSession session) {
    this.session = session;
  }

  /** Sends any rows that the insert returns, and gives the answer's end. */
  EndPacket take(List<WireRow> rows, RowFormat format) throws IOException, DatabaseError {
    session.clientLoad.checkOptionsComplete();
    session.diagnostics.own();
    InsertResult call =
        session.clientLoad.session().insert(RowBatch.of(rows), Arrival.LAST).orThrow();
    noteWarnings(call);
    WireInsert insert = rows.get(0).insert();
    return session.warned(insert.returnsRows() ? returning(call, insert, format) : counted(call));
  }

  /** Keeps for the client what the server and the sweep say of rows that were taken. */
  void noteWarnings(InsertResult call) throws DatabaseError {
    session.sweep.afterRows(call).forEach(session.diagnostics::warn);
    for (int i = 0; i < call.size(); i++) {
      RowResponse reply = RowResponse.of(call.result(i));
      if (reply != null && reply.first() && reply.result().ok().warnings() > 0) {
        session.diagnostics.add(reply.warnings(), reply.result().ok().warnings());
      }
    }
  }

  private EndPacket counted(InsertResult call) throws DatabaseError {
    int stored = call.storedRows();
    RowResponse first = RowResponse.of(call.result(0));
    if (first != null && first.whole() && stored == call.size()) {
      return first.result().ok().withStatus(session.wire.statusFlags());
    }
    session.diagnostics.add(session.clientLoad.takeWarnings());
    String info =
        call.size() == 1
            ? ""
            : "Records: "
                + call.size()
                + "  Duplicates: 0  Warnings: "
                + session.diagnostics.count();
    long count =
        stored == 0 && wouldShiftKeys(call)
            ? 1
            : session.clientLoad.updateCount(call, 0, call.size());
    long id = stored == call.size() ? firstKey(call) : keyAfterSkipping(call, count);
    return session.ok(count, id, info);
  }

  /** In a batch, JDBC drivers give no key for a count of 0, and the later keys move up. */
  private boolean wouldShiftKeys(InsertResult call) {
    TableRow row = call.row(0);
    Column identity = row.table().identity();
    if (!session.jdbcClient
        || identity == null
        || call.size() > 1
        || session.clientLoad.session().options().skippedRowCount().isPresent()) {
      return false;
    }
    int at = row.layout().position(identity);
    return at < 0 || !(row.sent().value(at) instanceof Number given) || given.longValue() == 0;
  }

  private static long firstKey(InsertResult call) {
    long lastGiven = 0;
    for (int i = 0; i < call.size(); i++) {
      Column identity = call.row(i).table().identity();
      WriteResult result = call.result(i);
      if (identity != null
          && result != null
          && result.count() == 1
          && call.row(i).learned().get(identity) instanceof Number key) {
        return key.longValue();
      }
      RowResponse reply = RowResponse.of(result);
      lastGiven = reply == null ? lastGiven : reply.result().ok().insertId();
    }
    return lastGiven;
  }

  /**
   * Clients count on from this id, one for each row sent, and so must land on no stored row. A row
   * that is counted as written needs one too, or the later keys of its batch would shift.
   */
  private static long keyAfterSkipping(InsertResult call, long count) {
    if (call.row(0).table().identity() == null) {
      return 0;
    }
    if (call.size() > 1) {
      return MySqlFamilyDialect.FAR_KEY;
    }
    return count == 0 ? 0 : MySqlFamilyDialect.FAR_KEY + call.row(0).position();
  }

  /** One row for each that was sent, but for those that the statement itself passes over. */
  private EndPacket returning(InsertResult call, WireInsert insert, RowFormat format)
      throws IOException, DatabaseError {
    List<ColumnDefinition> columns = columns(call, insert);
    List<String> labels =
        columns.stream()
            .map(column -> session.connection.messages().decode(column.label()))
            .toList();
    List<@Nullable Column> sources =
        ReturnedColumns.of(insert.text().returning(), labels, call.row(0).table());
    OwnResult result = new OwnResult(session, columns, format);
    for (int i = 0; i < call.size(); i++) {
      RowResponse reply = RowResponse.of(call.result(i));
      if (reply == null) {
        result.addValues(call.placeholderRow(i, sources, (value, column) -> value));
      } else if (!reply.values().isEmpty()) {
        result.add(reply.values());
      }
    }
    return result.end();
  }

  private List<ColumnDefinition> columns(InsertResult call, WireInsert insert)
      throws DatabaseError {
    for (int i = 0; i < call.size(); i++) {
      RowResponse reply = RowResponse.of(call.result(i));
      if (reply != null) {
        return reply.result().columns().subList(0, reply.shown());
      }
    }
    return session
        .wire
        .run(insert.text().emptyQueryOf(Objects.requireNonNull(insert.text().returning())))
        .columns();
  }
}
