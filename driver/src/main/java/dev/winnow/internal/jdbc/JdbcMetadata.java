package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Column.Filling;
import dev.winnow.internal.backend.Column.Range;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableFacts.Enforcement;
import dev.winnow.internal.backend.TableFacts.ForeignKey;
import dev.winnow.internal.backend.TableFacts.UniqueKey;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.ColumnType;
import dev.winnow.internal.sql.Identifier;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Describes a table from {@link DatabaseMetaData} alone. */
final class JdbcMetadata {
  /** One row of metadata by column label. NULL is the empty string, and a missing number 0. */
  private record Row(Map<String, String> fields) {
    String text(String label) {
      return fields.getOrDefault(label, "");
    }

    long number(String label) {
      return text(label).isEmpty() ? 0 : Long.parseLong(text(label));
    }
  }

  private final DatabaseMetaData metadata;
  private final Connection connection;

  /** Whether a table's qualifier is a schema. Otherwise it is a catalog, as on MySQL. */
  private final boolean hasSchemas;

  JdbcMetadata(Connection connection) throws SQLException {
    this.connection = connection;
    this.metadata = connection.getMetaData();
    this.hasSchemas = metadata.supportsSchemasInDataManipulation();
  }

  /**
   * Describes a table, without its CHECK constraints.
   *
   * @return null if there is none, or it is in another catalog, which a table's id cannot express
   */
  @Nullable TableFacts describe(List<Identifier> name) throws SQLException {
    if (name.isEmpty() || name.size() > (hasSchemas ? 3 : 2)) {
      return null;
    }
    if (name.size() == 3 && !stored(name.get(0)).equalsIgnoreCase(connection.getCatalog())) {
      return null;
    }
    String qualifier = name.size() > 1 ? stored(name.get(name.size() - 2)) : currentQualifier();
    List<Row> columns = columnsOf(new TableId(qualifier, stored(name.get(name.size() - 1))));
    if (columns.isEmpty()) {
      return null;
    }
    TableId id = id(columns.get(0), "");
    return new TableFacts(
        id,
        columns.stream().map(JdbcMetadata::column).toList(),
        uniqueKeys(id),
        foreignKeys(rows(metadata.getImportedKeys(catalog(id), schema(id), id.name()))),
        foreignKeys(rows(metadata.getExportedKeys(catalog(id), schema(id), id.name()))),
        List.of(),
        null);
  }

  boolean isView(TableId id) throws SQLException {
    return rows(
            metadata.getTables(
                catalog(id), schemaPattern(id), pattern(id.name()), new String[] {"VIEW"}))
        .stream()
        .anyMatch(row -> id(row, "").equals(id));
  }

  private String stored(Identifier part) throws SQLException {
    if (!part.quoted() && metadata.storesUpperCaseIdentifiers()) {
      return part.text().toUpperCase(Locale.ROOT);
    }
    return !part.quoted() && metadata.storesLowerCaseIdentifiers()
        ? part.text().toLowerCase(Locale.ROOT)
        : part.text();
  }

  private String currentQualifier() throws SQLException {
    return Objects.requireNonNullElse(
        hasSchemas ? connection.getSchema() : connection.getCatalog(), "");
  }

  private @Nullable String catalog(TableId id) throws SQLException {
    return hasSchemas || id.schema().isEmpty() ? connection.getCatalog() : id.schema();
  }

  private @Nullable String schema(TableId id) {
    return hasSchemas && !id.schema().isEmpty() ? id.schema() : null;
  }

  private TableId id(Row row, String prefix) {
    return new TableId(
        row.text(prefix + (hasSchemas ? "TABLE_SCHEM" : "TABLE_CAT")),
        row.text(prefix + "TABLE_NAME"));
  }

  /** The columns of the one table that is meant. A driver may list those of several. */
  private List<Row> columnsOf(TableId wanted) throws SQLException {

    Map<TableId, List<Row>> tables =
        rows(
                metadata.getColumns(
                    catalog(wanted), schemaPattern(wanted), pattern(wanted.name()), "%"))
            .stream()
            .filter(row -> row.text("TABLE_NAME").equalsIgnoreCase(wanted.name()))
            .collect(Collectors.groupingBy(row -> id(row, "")));
    List<Row> columns =
        tables.size() == 1
            ? tables.values().iterator().next()
            : tables.getOrDefault(wanted, List.of());
    return sorted(columns, "ORDINAL_POSITION");
  }

  private @Nullable String schemaPattern(TableId id) throws SQLException {
    return schema(id) == null ? null : pattern(id.schema());
  }

  private String pattern(String name) throws SQLException {
    String escape = metadata.getSearchStringEscape();
    if (escape == null || escape.isEmpty()) {
      return name;
    }
    return name.replace(escape, escape + escape)
        .replace("_", escape + "_")
        .replace("%", escape + "%");
  }

  private static Column column(Row row) {
    // HSQLDB gives the two answers differently for a primary key.
    boolean required =
        row.text("IS_NULLABLE").equals("NO")
            || row.text("NULLABLE").equals(String.valueOf(DatabaseMetaData.columnNoNulls));
    return type(row).column(row.text("COLUMN_NAME"), !required, filling(row), true);
  }

  private static Filling filling(Row row) {
    if (row.text("IS_AUTOINCREMENT").equals("YES")) {
      return Filling.IDENTITY;
    }
    if (row.text("IS_GENERATEDCOLUMN").equals("YES")) {
      return Filling.COMPUTED;
    }
    String value = row.text("COLUMN_DEF").trim();
    return value.isEmpty() || value.equalsIgnoreCase("NULL") ? Filling.NONE : Filling.DEFAULT;
  }

  private static ColumnType type(Row row) {
    long size = Math.max(0, row.number("COLUMN_SIZE"));
    int digits = row.text("DECIMAL_DIGITS").isEmpty() ? -1 : (int) row.number("DECIMAL_DIGITS");
    boolean signed = !row.text("TYPE_NAME").toUpperCase(Locale.ROOT).contains("UNSIGNED");
    return switch ((int) row.number("DATA_TYPE")) {
      // Signed on some databases and unsigned on others.
      case Types.TINYINT -> ColumnType.integer(null);
      case Types.SMALLINT -> ColumnType.integer(signed ? Range.signed(16) : null);
      case Types.INTEGER -> ColumnType.integer(signed ? Range.signed(32) : null);
      case Types.BIGINT -> ColumnType.integer(signed ? Range.signed(64) : null);
      case Types.DECIMAL, Types.NUMERIC ->
          size == 0 || row.text("DECIMAL_DIGITS").isEmpty()
              ? ColumnType.unbounded(Column.Type.DECIMAL)
              : ColumnType.decimal(size, digits);
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> ColumnType.unbounded(Column.Type.FLOAT);
      case Types.BOOLEAN -> ColumnType.unbounded(Column.Type.BOOLEAN);
      case Types.CHAR, Types.NCHAR -> ColumnType.sized(Column.Type.PADDED_TEXT, size);
      case Types.VARCHAR, Types.NVARCHAR -> ColumnType.sized(Column.Type.TEXT, size);
      case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB ->
          ColumnType.unbounded(Column.Type.TEXT);
      case Types.BINARY, Types.VARBINARY ->
          row.text("TYPE_NAME").equalsIgnoreCase("UUID")
              ? ColumnType.unbounded(Column.Type.UUID)
              : ColumnType.sized(Column.Type.BINARY, size);
      case Types.LONGVARBINARY, Types.BLOB -> ColumnType.unbounded(Column.Type.BINARY);
      case Types.DATE -> ColumnType.unbounded(Column.Type.DATE);
      case Types.TIME, Types.TIME_WITH_TIMEZONE -> ColumnType.temporal(Column.Type.TIME, digits);
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
          ColumnType.temporal(Column.Type.TIMESTAMP, digits);
      default -> ColumnType.unbounded(Column.Type.OTHER);
    };
  }

  private List<UniqueKey> uniqueKeys(TableId id) throws SQLException {
    List<UniqueKey> keys = new ArrayList<>();
    List<Row> primary =
        sorted(rows(metadata.getPrimaryKeys(catalog(id), schema(id), id.name())), "KEY_SEQ");
    List<String> primaryColumns = texts(primary, "COLUMN_NAME");
    if (!primary.isEmpty()) {
      keys.add(new UniqueKey(primary.get(0).text("PK_NAME"), primaryColumns, true, true, false));
    }
    Map<String, List<Row>> indexes = new LinkedHashMap<>();
    // Approximate, or Oracle's driver would analyse the table, which commits.
    for (Row row : rows(metadata.getIndexInfo(catalog(id), schema(id), id.name(), true, true))) {
      if (!row.text("INDEX_NAME").isEmpty()) {
        indexes.computeIfAbsent(row.text("INDEX_NAME"), index -> new ArrayList<>()).add(row);
      }
    }
    indexes.forEach(
        (index, parts) -> {
          List<String> columns = texts(sorted(parts, "ORDINAL_POSITION"), "COLUMN_NAME");
          boolean plain =
              columns.size() == parts.size() && parts.get(0).text("FILTER_CONDITION").isEmpty();
          if (primary.isEmpty() || !columns.equals(primaryColumns)) {
            keys.add(new UniqueKey(index, columns, false, plain, false));
          }
        });
    return List.copyOf(keys);
  }

  /**
   * Keys between the same two tables arrive interleaved, and may have no names. Of those alike, the
   * nth row with a given KEY_SEQ belongs to the nth key.
   */
  private List<ForeignKey> foreignKeys(List<Row> rows) {
    Map<List<Object>, Integer> seen = new HashMap<>();
    Map<List<Object>, List<Row>> keys = new LinkedHashMap<>();
    for (Row row : rows) {
      List<Object> alike = List.of(id(row, "FK"), id(row, "PK"), row.text("FK_NAME"));
      int nth = seen.merge(List.of(alike, row.number("KEY_SEQ")), 1, Integer::sum);
      keys.computeIfAbsent(List.of(alike, nth), key -> new ArrayList<>()).add(row);
    }
    return keys.values().stream().map(parts -> foreignKey(sorted(parts, "KEY_SEQ"))).toList();
  }

  private ForeignKey foreignKey(List<Row> parts) {
    Row key = parts.get(0);
    return new ForeignKey(
        key.text("FK_NAME"),
        id(key, "FK"),
        texts(parts, "FKCOLUMN_NAME"),
        id(key, "PK"),
        texts(parts, "PKCOLUMN_NAME"),
        key.text("DELETE_RULE").equals(String.valueOf(DatabaseMetaData.importedKeyCascade)),
        key.number("DEFERRABILITY") == DatabaseMetaData.importedKeyInitiallyDeferred
            ? Enforcement.DEFERRED
            : Enforcement.IMMEDIATE);
  }

  private static List<Row> sorted(List<Row> rows, String label) {
    return rows.stream().sorted(Comparator.comparingLong(row -> row.number(label))).toList();
  }

  private static List<String> texts(List<Row> rows, String label) {
    return rows.stream().map(row -> row.text(label)).filter(text -> !text.isEmpty()).toList();
  }

  /** Reads each field once, from left to right, as drivers that stream a default's text require. */
  private static List<Row> rows(ResultSet result) throws SQLException {
    try (result) {
      ResultSetMetaData labels = result.getMetaData();
      List<Row> rows = new ArrayList<>();
      while (result.next()) {
        Map<String, String> fields = new HashMap<>();
        for (int column = 1; column <= labels.getColumnCount(); column++) {
          fields.put(
              labels.getColumnLabel(column).toUpperCase(Locale.ROOT),
              Objects.requireNonNullElse(result.getString(column), ""));
        }
        rows.add(new Row(fields));
      }
      return rows;
    }
  }
}
