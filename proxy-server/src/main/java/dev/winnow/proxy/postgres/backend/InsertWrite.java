package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.proxy.postgres.copy.CopyErrors;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.rows.OutgoingInsert;
import dev.winnow.proxy.rows.OutgoingInserts;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireRow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows of INSERT texts in one round trip, and matches the answers with them. */
final class InsertWrite implements PreparedWrite {
  private final PostgresBackend wire;
  private final Dialect dialect;
  private final WriteOptions writeOptions;
  private final List<OutgoingInsert> pieces;
  // How H2, which has no RETURNING, is asked for generated keys.
  private final @Nullable String query;

  InsertWrite(
      PostgresBackend wire, List<WireRow> rows, WriteOptions writeOptions, Dialect dialect) {
    this.wire = wire;
    this.dialect = dialect;
    this.writeOptions = writeOptions;
    List<String> readBack =
        writeOptions.readBack().stream().map(column -> dialect.quote(column.name())).toList();
    boolean byQuery = wire.flavour() == ServerFlavor.H2 && !readBack.isEmpty();
    this.query = byQuery ? "SELECT " + String.join(", ", readBack) + " FROM FINAL TABLE (" : null;
    this.pieces =
        OutgoingInserts.of(rows, writeOptions.mergeLimits(), byQuery ? List.of() : readBack, false);
  }

  @Override
  public boolean oneStatement() {
    return pieces.size() == 1 && (pieces.get(0).rows().size() == 1 || !reads(pieces.get(0)));
  }

  @Override
  public List<WriteResult> write() throws DatabaseError {
    if (writeOptions.answered()) {
      wire.checkCancelled();
    }
    List<OwnStatement> requests = new ArrayList<>(pieces.size());
    for (OutgoingInsert outgoingInsert : pieces) {
      List<Argument> arguments = new ArrayList<>(outgoingInsert.parameters().size());
      for (Parameter parameter : outgoingInsert.parameters()) {
        arguments.add(Arguments.of(parameter, wire.charset()));
      }
      Formats results = reads(outgoingInsert) ? formats(outgoingInsert) : null;
      String sql = query == null ? outgoingInsert.sql() : query + bare(outgoingInsert) + "\n)";
      requests.add(new OwnStatement(sql, outgoingInsert.marked(), arguments, results, null));
    }
    Exchange exchange;
    try {
      exchange = wire.statements.run(requests);
    } catch (DatabaseError error) {
      throw CopyErrors.ofParameters(error, dialect);
    }
    List<WriteResult> results = new ArrayList<>();
    for (int i = 0; i < pieces.size(); i++) {
      align(pieces.get(i), exchange.complete.get(i), results);
    }
    if (writeOptions.answered()) {
      wire.keepNotices(exchange);
    }
    return results;
  }

  /** Without a semicolon. */
  private static String bare(OutgoingInsert outgoingInsert) {
    return Recogniser.split(outgoingInsert.sql(), outgoingInsert.insert().spelling().syntax())
        .get(0);
  }

  private boolean reads(OutgoingInsert outgoingInsert) {
    return outgoingInsert.insert().returnsRows() || !writeOptions.readBack().isEmpty();
  }

  private Formats formats(OutgoingInsert outgoingInsert) {
    return wire.resultFormats(outgoingInsert.insert(), writeOptions.readBack().size());
  }

  private void align(
      OutgoingInsert outgoingInsert, Exchange.Answer answer, List<WriteResult> results)
      throws DatabaseError {
    int rows = outgoingInsert.rows().size();
    long count = query == null ? answer.count() : answer.rows.size();
    RowDescription shape = answer.shape;
    RowDescription shown =
        shape == null ? null : shape.first(shape.width() - writeOptions.readBack().size());
    if (shown != null && writeOptions.answered()) {
      wire.checkReturned(outgoingInsert.insert(), shown);
    }
    if (count == 0) {
      results.addAll(Collections.nCopies(rows, WriteResult.NONE));
    } else if (shape != null && shown != null && answer.rows.size() == rows) {
      Formats formats = formats(outgoingInsert);
      for (List<byte @Nullable []> row : answer.rows) {
        results.add(written(row, shape, shown, formats));
      }
    } else if (shown != null && shown.width() > 0 && rows == 1 && !answer.rows.isEmpty()) {
      List<List<byte @Nullable []>> several =
          answer.rows.stream().map(row -> row.subList(0, shown.width())).toList();
      results.add(
          new WriteResult(
              count, Map.of(), new ReturnedRows(shown, formats(outgoingInsert), several)));
    } else if (count == rows) {
      results.addAll(Collections.nCopies(rows, WriteResult.ONE));
    } else if (rows > 1
        && (!writeOptions.readBack().isEmpty()
            || (writeOptions.answered() && (outgoingInsert.merged() || reads(outgoingInsert))))) {
      throw new DatabaseError(
          DatabaseError.Origin.ALIGNMENT,
          null,
          0,
          "The answer cannot be matched with its rows.",
          DatabaseError.Detail.NONE,
          null);
    } else {
      // Which rows an upsert or a trigger passed over is not known, and only the sum is told.
      results.add(new WriteResult(count, Map.of(), null));
      results.addAll(Collections.nCopies(rows - 1, WriteResult.NONE));
    }
  }

  private WriteResult written(
      List<byte @Nullable []> row, RowDescription all, RowDescription shown, Formats formats) {
    int width = shown.width();
    Map<Column, Object> generated = width == all.width() ? Map.of() : new LinkedHashMap<>(4);
    for (int i = width; i < all.width(); i++) {
      byte[] value = row.get(i);
      if (value != null) {
        generated.put(
            writeOptions.readBack().get(i - width),
            Values.decode(all.type(i), false, value, wire.charset()));
      }
    }
    return new WriteResult(
        1,
        generated,
        width == 0 ? null : new ReturnedRows(shown, formats, List.of(row.subList(0, width))));
  }
}
