package dev.winnow.proxy.mysql.statement;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.ReturnedColumns;
import dev.winnow.internal.session.Arrival;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.ParameterMarks;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.mysql.backend.RowResponse;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.RowFormat;
import dev.winnow.proxy.mysql.restore.OrphanSweep;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Hands an insert's rows to the load, and words the answer as the server would. */
public record InsertRunner(
    ClientLoad load, ServerSession server, Relay relay, Responses responses, OrphanSweep sweep) {

  /** For an insert that came as text. */
  EndPacket run(InsertText text, byte[] command) throws IOException, DatabaseError {
    List<WireRow> rows = rowsOf(text);
    if (!intercepts(rows)) {
      return runStrict(rows, () -> command);
    }
    InsertText storable = withoutComputedValues(text);
    return runTolerant(storable.equals(text) ? rows : rowsOf(storable), RowFormat.TEXT);
  }

  /**
   * For an execution of the statement that the server has prepared under this id and these
   * variables.
   */
  EndPacket execute(
      int id, WireInsert insert, SessionVariables preparedUnder, List<Parameter> parameters)
      throws IOException, DatabaseError {
    List<WireRow> rows = insert.rows(parameters);
    if (!intercepts(rows)) {
      return runStrict(rows, () -> server.bind(id, parameters));
    }
    // The server remembers how it read the text. A slice of it would be read as things are now.
    SessionVariables now = server.variables();
    if (!now.readsLike(preparedUnder)
        || (insert.table().size() == 1 && !now.database().equals(preparedUnder.database()))) {
      throw DatabaseError.refused(
          "The database, character set or quoting rules have changed since this insert was prepared. Prepare it again.");
    }
    server.executing(insert, id);
    try {
      return runTolerant(rows, RowFormat.BINARY);
    } finally {
      server.executing(null, 0);
    }
  }

  /** Keeps for the client what the server says of rows that were taken. */
  void keepWarnings(InsertResult call) throws DatabaseError {
    // Even if there is none, the server's list is now that of some statement of the proxy's.
    responses.addWarnings(List.of(), 0);
    sweep.afterRows(call);
    for (int i = 0; i < call.size(); i++) {
      RowResponse reply = RowResponse.of(call.result(i));
      if (reply != null && reply.first() && reply.result().ok().warnings() > 0) {
        responses.addWarnings(reply.warnings(), reply.result().ok().warnings());
      }
    }
  }

  private boolean intercepts(List<WireRow> rows) throws DatabaseError {
    return load.session().intercepts(RowBatch.of(rows), Arrival.LAST);
  }

  private EndPacket runStrict(List<WireRow> rows, Relay.Pending command)
      throws IOException, DatabaseError {
    load.session().beforeDirect(RowBatch.of(rows));
    return relay.run(Command.of(rows.get(0).insert().text()), command);
  }

  private EndPacket runTolerant(List<WireRow> rows, RowFormat format)
      throws IOException, DatabaseError {
    load.checkOptionsComplete();
    InsertResult call = load.session().insert(RowBatch.of(rows), Arrival.LAST).orThrow();
    keepWarnings(call);
    WireInsert insert = rows.get(0).insert();
    return responses.withWarnings(
        insert.returnsRows() ? sendReturning(call, insert.text(), format) : ok(call));
  }

  private List<WireRow> rowsOf(InsertText text) throws DatabaseError {
    return new WireInsert(text, server.variables().textRules(false)).rows(List.of());
  }

  /**
   * MariaDB's dumps give values for generated columns, which it ignores only outside strict mode.
   * Since the proxy inserts in strict mode, it asks for DEFAULT in their place.
   */
  private InsertText withoutComputedValues(InsertText insert) throws DatabaseError {
    SessionVariables variables = server.variables();
    if (variables.strict()
        || !server.dialect().has(Trait.DUMPS_COMPUTED_VALUES)
        || !insert.takesManyRows()) {
      return insert;
    }
    List<Column> columns = load.session().schema().layout(rowsOf(insert).get(0)).columns();
    if (columns.stream().noneMatch(InsertRunner::computed)) {
      return insert;
    }
    List<Tuple> rows = new ArrayList<>();
    for (Tuple row : insert.tuples()) {
      StringJoiner values = new StringJoiner(",", "(", ")");
      for (int i = 0; i < columns.size(); i++) {
        values.add(computed(columns.get(i)) ? "DEFAULT" : row.values().get(i).text());
      }
      rows.add(new Tuple(values.toString(), List.of(), 0, 0));
    }
    return (InsertText) Recogniser.recognise(insert.sqlFor(rows), variables.syntax(), false);
  }

  private static boolean computed(Column column) {
    return column.filling() == Column.Filling.COMPUTED;
  }

  private EndPacket ok(InsertResult call) throws DatabaseError {
    int stored = call.storedRows();
    RowResponse first = RowResponse.of(call.result(0));
    if (first != null && first.whole() && stored == call.size()) {
      return first.result().ok().withStatus(server.statusFlags());
    }
    String info =
        call.size() == 1
            ? ""
            : "Records: " + call.size() + "  Duplicates: 0  Warnings: " + responses.addRejects();
    if (call.firstGeneratedKey() instanceof Number key) {
      long count =
          call.countWithPlaceholders(0, call.size(), load.session().options().skippedRowCount());
      return EndPacket.Ok.of(count, key.longValue(), server.statusFlags(), info);
    }
    return EndPacket.Ok.of(
        load.updateCount(call, 0, call.size()), lastStatedKey(call), server.statusFlags(), info);
  }

  /** Where no key is generated, the server reports that of the statement's last row. */
  private static long lastStatedKey(InsertResult call) {
    int last = call.size() - 1;
    Column identity = call.row(last).table().identity();
    Object stated = identity == null ? null : call.row(last).value(identity);
    BigDecimal key = stated == null ? null : KeyValues.decimal(stated);
    for (int i = last; i >= 0 && (key == null || call.stored(last)); i--) {
      RowResponse reply = RowResponse.of(call.result(i));
      if (reply != null) {
        return reply.result().ok().insertId();
      }
    }
    return key == null ? 0 : key.longValue();
  }

  /** One row for each that was sent, but for those that the statement itself passes over. */
  private EndPacket sendReturning(InsertResult call, InsertText insert, RowFormat format)
      throws IOException, DatabaseError {
    List<ColumnDefinition> columns = returnedColumns(call, insert);
    WireCharset charset = server.lastVariables().messages();
    List<String> labels = columns.stream().map(column -> charset.decode(column.label())).toList();
    List<@Nullable Column> sources =
        ReturnedColumns.of(insert.returning(), labels, call.row(0).table());
    List<List<byte @Nullable []>> rows = new ArrayList<>();
    for (int i = 0; i < call.size(); i++) {
      RowResponse reply = RowResponse.of(call.result(i));
      if (reply == null) {
        rows.add(
            responses.encode(
                columns, call.placeholderRow(i, sources, (value, column) -> value), format));
      } else if (!reply.values().isEmpty()) {
        rows.add(reply.values());
      }
    }
    return responses.sendRows(columns, rows, format);
  }

  private List<ColumnDefinition> returnedColumns(InsertResult call, InsertText insert)
      throws DatabaseError {
    for (int i = 0; i < call.size(); i++) {
      RowResponse reply = RowResponse.of(call.result(i));
      if (reply != null) {
        return reply.result().columns().subList(0, reply.shown());
      }
    }
    String list =
        ParameterMarks.filled(
            Objects.requireNonNull(insert.returning()), insert.syntax(), at -> "NULL");
    return server.run(insert.emptyQueryOf(list)).columns();
  }
}
