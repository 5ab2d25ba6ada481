package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.TableRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the database from giving out again a key whose row Winnow rolled back. The application does
 * not know of that rollback, and a child that it sends late would land under another parent.
 */
public final class RetiredKeys {
  private final Probes probes;
  private final Dialect dialect;
  private final Map<TableId, Long> highest = new HashMap<>();

  public RetiredKeys(Probes probes) {
    this.probes = probes;
    this.dialect = probes.dialect();
  }

  /** Notes a row that was written, and is gone. */
  public void retire(TableRow row) {
    if (dialect.has(Trait.REUSES_KEYS) && row.table().pointedTo()) {
      row.learned()
          .forEach(
              (column, value) -> {
                if (column.identity() && value instanceof Number key) {
                  highest.merge(row.table().id(), key.longValue(), Math::max);
                }
              });
    }
  }

  public void clear() {
    highest.clear();
  }

  /**
   * Gives a row a key above the retired ones, if it would get one of them. Later rows count on.
   *
   * @return the column that the row has learned; null if it needs none
   */
  @Nullable Column keyAboveRetired(TableRow row, List<Column> generated) throws DatabaseError {
    Long retired = highest.isEmpty() ? null : highest.get(row.table().id());
    Column identity =
        retired == null
            ? null
            : generated.stream().filter(Column::identity).findFirst().orElse(null);
    if (retired == null || identity == null) {
      return null;
    }
    Sql query = probes.aggregate("MAX", row.table().id(), identity);
    if (probes.backend().select(query).get(0).get(0) instanceof Number stored
        && stored.longValue() >= retired) {
      return null;
    }
    row.learn(identity, retired + 1);
    return identity;
  }
}
