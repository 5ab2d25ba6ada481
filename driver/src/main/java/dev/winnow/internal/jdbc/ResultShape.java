package dev.winnow.internal.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import javax.sql.rowset.RowSetMetaDataImpl;

/**
 * The columns that an insert gives back, kept after the vendor's result set has closed.
 *
 * @param identityOnly whether its one column is the generated key, whatever it is called
 */
public record ResultShape(
    ResultSetMetaData metadata, List<String> labels, BitSet zoned, boolean identityOnly) {
  /** Copies the description of a result's first columns. */
  public static ResultShape of(ResultSetMetaData source, int width, boolean identityOnly)
      throws SQLException {
    RowSetMetaDataImpl copy = new RowSetMetaDataImpl();
    List<String> labels = new ArrayList<>();
    BitSet zoned = new BitSet();
    if (width > 0) {
      copy.setColumnCount(width);
    }
    for (int column = 1; column <= width; column++) {
      labels.add(source.getColumnLabel(column));
      copy.setColumnLabel(column, source.getColumnLabel(column));
      copy.setColumnName(column, source.getColumnName(column));
      copy.setColumnType(column, source.getColumnType(column));
      copy.setColumnTypeName(column, source.getColumnTypeName(column));
      copy.setPrecision(column, Math.max(0, source.getPrecision(column)));
      copy.setScale(column, Math.max(0, source.getScale(column)));
      copy.setSigned(column, source.isSigned(column));
      copy.setNullable(column, ResultSetMetaData.columnNullableUnknown);
      zoned.set(column - 1, ResultValues.zoned(source, column));
    }
    return new ResultShape(copy, labels, zoned, identityOnly);
  }

  /** One column of generated numbers. */
  public static ResultShape ofIdentity(String label) throws SQLException {
    RowSetMetaDataImpl metadata = new RowSetMetaDataImpl();
    metadata.setColumnCount(1);
    metadata.setColumnLabel(1, label);
    metadata.setColumnName(1, label);
    metadata.setColumnType(1, Types.BIGINT);
    metadata.setColumnTypeName(1, "BIGINT");
    return new ResultShape(metadata, List.of(label), new BitSet(), true);
  }
}
