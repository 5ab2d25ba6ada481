package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.values.Oids;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireRow;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows of bare parameters into an array for each column. The elements are the client's own
 * bytes and keep their type, so the server reads and assigns each as it would the parameter.
 */
final class ColumnArrays {
  private static final int MAX_BYTES = 16 << 20;
  private static final int HEADER_BYTES = 5 * Integer.BYTES;

  private ColumnArrays() {}

  /** As {@link Backend#asQuery}. Its parameters are {@link Argument}s. */
  static @Nullable Sql asQuery(RowBatch batch, List<String> types) {
    List<WireRow> rows = new ArrayList<>(batch.size());
    for (Row sent : batch.rows(Row.class)) {
      if (!(sent instanceof WireRow row) || row.pins() != null || !isBare(row)) {
        return null;
      }
      rows.add(row);
    }
    Sql query = Sql.of("SELECT ");
    for (int i = 0; i < types.size(); i++) {
      Argument array = array(rows, i, fitting(types.get(i)), MAX_BYTES / types.size());
      if (array == null) {
        return null;
      }
      query.text(i == 0 ? "" : ", ").text("pg_catalog.unnest(").parameter(array).text(")");
    }
    return query;
  }

  private static boolean isBare(WireRow row) {
    InsertText text = row.insert().text();
    if (text.selection() != null || text.ignoresIdentityValues() || row.insert().returnsRows()) {
      return false;
    }
    for (int i = 0; i < row.width(); i++) {
      if (!row.valueText(i).text().equals("?")) {
        return false;
      }
    }
    return true;
  }

  /** The types that a column's parameters may have. An untyped one is read as the first. */
  private static List<Integer> fitting(String columnType) {
    return switch (columnType) {
      case "smallint" -> List.of(Oids.INT2, Oids.INT4, Oids.INT8);
      case "integer" -> List.of(Oids.INT4, Oids.INT2, Oids.INT8);
      case "bigint" -> List.of(Oids.INT8, Oids.INT2, Oids.INT4);
      case "numeric" -> List.of(Oids.NUMERIC, Oids.INT2, Oids.INT4, Oids.INT8);
      case "double precision" -> List.of(Oids.FLOAT8);
      case "text", "character varying", "bpchar" -> List.of(Oids.TEXT, Oids.VARCHAR);
      case "boolean" -> List.of(Oids.BOOL);
      case "uuid" -> List.of(Oids.UUID);
      case "bytea" -> List.of(Oids.BYTEA);
      case "date" -> List.of(Oids.DATE);
      case "timestamp without time zone" -> List.of(Oids.TIMESTAMP);
      case "timestamp with time zone" -> List.of(Oids.TIMESTAMPTZ);
      default -> List.of();
    };
  }

  /** Null unless the column's values have one type and one format. */
  private static @Nullable Argument array(
      List<WireRow> rows, int position, List<Integer> fitting, int maxBytes) {
    if (fitting.isEmpty()) {
      return null;
    }
    List<byte @Nullable []> elements = new ArrayList<>(rows.size());
    Parameter first = null;
    long size = 0;
    for (WireRow row : rows) {
      Parameter each = row.parameter(row.valueText(position).firstParameter());
      byte[] bytes = each.bytes();
      if (first == null || each.type() != first.type()) {
        if (each.type() != Argument.UNTYPED && !fitting.contains(each.type())) {
          return null;
        }
      }
      if (bytes != null) {
        first = first == null ? each : first;
        size += bytes.length;
        if (each.type() != first.type() || each.binary() != first.binary() || size > maxBytes) {
          return null;
        }
      }
      elements.add(bytes);
    }
    int type = first == null || first.type() == Argument.UNTYPED ? fitting.get(0) : first.type();
    return first == null || first.binary() || Oids.textual(type)
        ? inBinary(type, elements, (int) size)
        : inText(type, elements, (int) size);
  }

  private static Argument inBinary(int type, List<byte @Nullable []> elements, int size) {
    ByteBuffer array = ByteBuffer.allocate(HEADER_BYTES + Integer.BYTES * elements.size() + size);
    // One dimension, which may hold NULLs and counts from 1.
    array.putInt(1).putInt(1).putInt(type).putInt(elements.size()).putInt(1);
    for (byte[] element : elements) {
      if (element == null) {
        array.putInt(-1);
      } else {
        array.putInt(element.length).put(element);
      }
    }
    return new Argument(Oids.arrayOf(type), true, array.array());
  }

  /** Null if an element would need an escape, whose meaning depends on the encoding. */
  private static @Nullable Argument inText(int type, List<byte @Nullable []> elements, int size) {
    StringBuilder array = new StringBuilder(size + 5 * elements.size() + 1);
    for (byte[] element : elements) {
      array.append(array.isEmpty() ? '{' : ',');
      if (element == null) {
        array.append("NULL");
        continue;
      }
      array.append('"');
      for (byte unit : element) {
        if (unit < ' ' || unit == '"' || unit == '\\') {
          return null;
        }
        array.append((char) unit);
      }
      array.append('"');
    }
    byte[] text = array.append('}').toString().getBytes(StandardCharsets.US_ASCII);
    return new Argument(Oids.arrayOf(type), false, text);
  }
}
