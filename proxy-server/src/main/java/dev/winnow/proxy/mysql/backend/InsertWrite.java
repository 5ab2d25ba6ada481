package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.proxy.rows.OutgoingInsert;
import dev.winnow.proxy.rows.OutgoingInserts;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows, and matches the server's answers with them. */
final class InsertWrite implements PreparedWrite {
  private final MySqlBackend wire;
  private final WriteOptions writeOptions;
  private final List<Column> appended;
  private final @Nullable Column identity;
  private final List<OutgoingInsert> pieces;

  InsertWrite(MySqlBackend wire, Dialect dialect, List<WireRow> rows, WriteOptions writeOptions) {
    this.wire = wire;
    this.writeOptions = writeOptions;
    WireInsert insert = rows.get(0).insert();
    this.appended = insert.returnsRows() ? writeOptions.readBack() : List.of();
    // The server reports no key for a row that brings its own, as each does in a replay.
    this.identity =
        writeOptions.readBack().stream()
            .filter(column -> column.identity() && writeOptions.answered() && !insert.returnsRows())
            .findFirst()
            .orElse(null);
    // An upsert's answer does not say which of its rows it is for.
    boolean apart = insert.upsert() && (identity != null || insert.returnsRows());
    List<String> names = appended.stream().map(column -> dialect.quote(column.name())).toList();
    this.pieces = OutgoingInserts.of(rows, writeOptions.mergeLimits(), names, apart);
  }

  @Override
  public boolean oneStatement() {
    return pieces.size() == 1;
  }

  @Override
  public List<WriteResult> write() throws DatabaseError {
    List<WriteResult> written = new ArrayList<>(pieces.get(0).rows().size());
    for (OutgoingInsert outgoingInsert : pieces) {
      QueryResult result;
      try {
        result = wire.send(outgoingInsert, appended.isEmpty());
      } catch (DatabaseError error) {
        int named = wire.dialect().rowNamedBy(error);
        throw named < 0 ? error : error.atRow(written.size() + named);
      }
      try {
        align(outgoingInsert, result, written);
      } catch (DatabaseError error) {
        // The rows are in the table, and cannot be accounted for.
        throw error.losingTransaction();
      }
    }
    return written;
  }

  private void align(OutgoingInsert outgoingInsert, QueryResult result, List<WriteResult> written)
      throws DatabaseError {
    int rows = outgoingInsert.rows().size();
    boolean returns = !result.columns().isEmpty();
    long total = returns ? result.rows().size() : result.ok().rows();
    List<RowResponse.Warning> warnings =
        writeOptions.answered() && result.ok().warnings() > 0 ? wire.warnings() : List.of();
    int shown = result.columns().size() - appended.size();
    for (int row = 0; row < rows; row++) {
      long count = total == rows ? 1 : row == 0 ? total : 0;
      List<byte @Nullable []> values =
          row < result.rows().size() ? result.rows().get(row) : List.of();
      Map<Column, Object> generated =
          returns ? returnedKeys(result, shown, values) : countedKey(result, row);
      RowResponse reply =
          row == 0 || returns
              ? new RowResponse(result, row == 0, outgoingInsert.whole(), warnings, shown, values)
              : null;
      boolean plain = count == 1 && reply == null && generated.isEmpty();
      written.add(plain ? WriteResult.ONE : new WriteResult(count, generated, reply));
    }
  }

  /** The keys of one statement's rows follow on from the first. */
  private Map<Column, Object> countedKey(QueryResult result, int row) throws DatabaseError {
    long first = result.ok().insertId();
    if (identity == null || first == 0) {
      return Map.of();
    }
    long key = first + row * wire.facts().identityStep();
    return Map.of(identity, key >= 0 ? (Object) key : new BigInteger(Long.toUnsignedString(key)));
  }

  private Map<Column, Object> returnedKeys(
      QueryResult result, int shown, List<byte @Nullable []> values) throws DatabaseError {
    Map<Column, Object> keys = new LinkedHashMap<>(2);
    for (int i = shown; i < values.size(); i++) {
      Object key = wire.plain(result, i, values.get(i));
      if (key != null) {
        keys.put(appended.get(i - shown), key);
      }
    }
    return keys;
  }
}
