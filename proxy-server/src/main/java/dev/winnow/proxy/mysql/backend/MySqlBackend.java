package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.OverridingBackend;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.SettingOverride;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.statement.Overrides;
import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.FieldValues;
import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.rows.OutgoingInsert;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.text.WireCharset;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The engine's statements and rows in MySQL's protocol, and the server's answers as plain values.
 */
public final class MySqlBackend implements OverridingBackend {
  private static final String CHARSET_OF_COLLATION =
      "SELECT CAST(character_set_name AS BINARY) FROM information_schema.collations WHERE id = ";

  private final ServerSession server;
  private final Map<Integer, WireCharset> collations = new HashMap<>();

  public MySqlBackend(ServerSession server) {
    this.server = server;
  }

  @Override
  public PreparedWrite prepare(RowBatch rows, WriteOptions writeOptions) {
    return new InsertWrite(rows.rows(WireRow.class), writeOptions);
  }

  @Override
  public List<WriteResult> write(
      PreparedWrite write, List<SettingOverride> settings, @Nullable Inspection inspection)
      throws DatabaseError {
    return server.writeOverrides().write(write, settings, inspection);
  }

  @Override
  public void executeAsClient(String sql) throws DatabaseError {
    server.runAsClient(sql);
  }

  @Override
  public List<WriteResult.Cell> returned(Row row, WriteResult result) {
    RowResponse reply = RowResponse.of(result);
    List<WriteResult.Cell> cells = new ArrayList<>();
    try {
      for (int i = 0; reply != null && i < Math.min(reply.shown(), reply.values().size()); i++) {
        cells.add(new WriteResult.Cell("", decode(reply.result(), i, reply.values().get(i))));
      }
    } catch (DatabaseError lost) {
      // The commit that would store these cells fails too.
    }
    return cells;
  }

  @Override
  public List<List<@Nullable Object>> select(Sql query) throws DatabaseError {
    QueryResult result = server.run(text(query));
    List<List<@Nullable Object>> rows = new ArrayList<>(result.rows().size());
    for (List<byte @Nullable []> values : result.rows()) {
      List<@Nullable Object> row = new ArrayList<>(values.size());
      for (byte[] value : values) {
        Object plain = decode(result, row.size(), value);
        row.add(plain instanceof String text && !WireCharset.isText(text) ? value : plain);
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  public List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError {
    List<Parameter> values = Arrays.stream(parameters).map(Parameter::own).toList();
    QueryResult result = server.run(Literals.filled(sql, server.variables().syntax(), values));
    List<List<@Nullable String>> rows = new ArrayList<>(result.rows().size());
    for (List<byte @Nullable []> sent : result.rows()) {
      List<@Nullable String> row = new ArrayList<>(sent.size());
      for (byte[] value : sent) {
        WireCharset charset = charsetOf(result.columns().get(row.size()));
        row.add(
            value == null ? null : (charset == null ? WireCharset.UTF8 : charset).decode(value));
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  public void savepoint(String name) throws DatabaseError {
    server.run("SAVEPOINT " + name);
  }

  @Override
  public void rollBackTo(String name) throws DatabaseError {
    server.run("ROLLBACK TO SAVEPOINT " + name);
  }

  /** The name's next use releases it, and so does the transaction's end. */
  @Override
  public void release(String name) {}

  @Override
  public void commit() throws DatabaseError {
    server.endTransaction("COMMIT");
  }

  @Override
  public void rollBack() throws DatabaseError {
    server.endTransaction("ROLLBACK");
  }

  @Override
  public String defaultSchema() throws DatabaseError {
    return server.variables().database();
  }

  @Override
  public RowCodec newCodec() {
    return new WireRow.Codec();
  }

  private @Nullable Object decode(QueryResult result, int index, byte @Nullable [] value)
      throws DatabaseError {
    ColumnDefinition column = result.columns().get(index);
    try {
      return value == null
          ? null
          : FieldValues.ofResult(result.format(), column.type(), value, charsetOf(column));
    } catch (MalformedPacketException failure) {
      throw server.abandon(failure);
    }
  }

  /** Null for a column of bytes. */
  private @Nullable WireCharset charsetOf(ColumnDefinition column) throws DatabaseError {
    if (column.collation() == ColumnDefinition.BINARY_COLLATION) {
      return null;
    }
    WireCharset results = server.lastVariables().results();
    WireCharset known =
        results != null
            ? results
            : collations.computeIfAbsent(column.collation(), Charsets::ofCommonCollation);
    if (known == null) {
      List<List<byte @Nullable []>> rows =
          server.run(CHARSET_OF_COLLATION + column.collation()).rows();
      byte[] name = rows.isEmpty() ? null : rows.get(0).get(0);
      // MariaDB lists its newer Unicode collations elsewhere.
      known = name == null ? WireCharset.UTF8 : Charsets.named(WireCharset.UTF8.decode(name));
      collations.put(column.collation(), known);
    }
    return known;
  }

  private String text(Sql sql) throws DatabaseError {
    StringBuilder text = new StringBuilder();
    for (Sql.Part part : sql.parts()) {
      if (part instanceof Sql.Text own) {
        text.append(own.sql());
      } else if (part instanceof Sql.Parameter parameter) {
        text.append(Literals.of(parameter.value()));
      } else if (part instanceof Sql.Cell cell && cell.row() instanceof WireRow row) {
        String value = row.valueText(cell.position()).text();
        text.append(
            Literals.filled(value, server.variables().syntax(), row.parameters(cell.position())));
      }
    }
    return text.toString();
  }

  /** Writes rows, and matches the server's answers with them. */
  private final class InsertWrite implements PreparedWrite {
    private final WriteOptions writeOptions;
    private final List<Column> appended;
    private final @Nullable Column identity;
    private final List<OutgoingInsert> slices;

    InsertWrite(List<WireRow> rows, WriteOptions writeOptions) {
      this.writeOptions = writeOptions;
      WireInsert insert = rows.get(0).insert();
      this.appended = insert.returnsRows() ? writeOptions.readBack() : List.of();
      // The server reports no key for a row that brings its own, as each does in a replay.
      this.identity =
          writeOptions.readBack().stream()
              .filter(
                  column -> column.identity() && writeOptions.answered() && !insert.returnsRows())
              .findFirst()
              .orElse(null);
      // An upsert's answer does not say which of its rows it is for.
      boolean apart = insert.upsert() && (identity != null || insert.returnsRows());
      List<String> names =
          appended.stream().map(column -> server.dialect().quote(column.name())).toList();
      this.slices = OutgoingInsert.of(rows, writeOptions.mergeLimits(), names, apart);
    }

    @Override
    public boolean oneStatement() {
      return slices.size() == 1;
    }

    @Override
    public List<WriteResult> write() throws DatabaseError {
      Overrides overrides = server.writeOverrides();
      overrides.beforeInsert();
      List<WriteResult> written = new ArrayList<>(slices.get(0).rows().size());
      for (OutgoingInsert slice : slices) {
        QueryResult result;
        try {
          result = server.send(slice, appended.isEmpty());
        } catch (DatabaseError error) {
          int named = server.dialect().rowNamedBy(error);
          throw named < 0 ? error : error.atRow(written.size() + named);
        }
        overrides.afterStatement(written.size());
        try {
          align(slice, result, written);
        } catch (DatabaseError error) {
          // The rows are in the table, and cannot be accounted for.
          throw error.losingTransaction();
        }
      }
      return written;
    }

    private void align(OutgoingInsert slice, QueryResult result, List<WriteResult> written)
        throws DatabaseError {
      int rows = slice.rows().size();
      boolean returns = !result.columns().isEmpty();
      long total = returns ? result.rows().size() : result.ok().rows();
      List<RowResponse.Warning> warnings =
          writeOptions.answered() && result.ok().warnings() > 0 ? server.warnings() : List.of();
      int shown = result.columns().size() - appended.size();
      for (int row = 0; row < rows; row++) {
        long count = total == rows ? 1 : row == 0 ? total : 0;
        List<byte @Nullable []> values =
            row < result.rows().size() ? result.rows().get(row) : List.of();
        Map<Column, Object> generated =
            returns ? returnedKeys(result, shown, values) : countedKey(result, row);
        RowResponse reply =
            row == 0 || returns
                ? new RowResponse(result, row == 0, slice.whole(), warnings, shown, values)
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
      long key = first + row * server.variables().identityStep();
      return Map.of(identity, key >= 0 ? (Object) key : new BigInteger(Long.toUnsignedString(key)));
    }

    private Map<Column, Object> returnedKeys(
        QueryResult result, int shown, List<byte @Nullable []> values) throws DatabaseError {
      Map<Column, Object> keys = new LinkedHashMap<>(2);
      for (int i = shown; i < values.size(); i++) {
        Object key = decode(result, i, values.get(i));
        if (key != null) {
          keys.put(appended.get(i - shown), key);
        }
      }
      return keys;
    }
  }
}
