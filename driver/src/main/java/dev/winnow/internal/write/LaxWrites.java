package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.OverridingBackend;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.SettingOverride;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.LaxMode;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has a load judged by strict mode, in a session that would store bad values changed.
 *
 * <p>Programs for such sessions rely on two things that lose no data: a column without a default
 * may be left out, and an ENUM may be empty. Strict mode refuses both, so those rows are written in
 * the session's own mode, and any other warning counts as the error that it would have been.
 */
final class LaxWrites {
  private final OverridingBackend backend;
  private final Dialect dialect;
  private final LaxMode mode;

  private LaxWrites(OverridingBackend backend, Dialect dialect, LaxMode mode) {
    this.backend = backend;
    this.dialect = dialect;
    this.mode = mode;
  }

  /** Null for a database that has no such sessions. */
  static @Nullable LaxWrites of(Probes probes) {
    LaxMode mode = probes.dialect().laxMode();
    return mode != null && probes.backend() instanceof OverridingBackend backend
        ? new LaxWrites(backend, probes.dialect(), mode)
        : null;
  }

  static boolean needed(Table table) {
    return table.has(TableTrait.LAX) || table.has(TableTrait.KEYS_UNCHECKED);
  }

  /** Whether strict mode is not worth a try. */
  static boolean needOwnMode(List<TableRow> rows) {
    TableRow first = rows.get(0);
    return first.table().has(TableTrait.LAX)
        && first.layout().omitsRequired()
        && rows.stream().noneMatch(row -> row.sent().upsert());
  }

  /** Whether the session's own mode may take the rows that strict mode has refused. */
  boolean mayExcuse(List<TableRow> rows, DatabaseError error) {
    return rows.get(0).table().has(TableTrait.LAX)
        && (mode.leftToDatabase(error) || rows.stream().anyMatch(row -> emptyEnum(row, error)));
  }

  PreparedWrite strictly(Table table, PreparedWrite write) {
    return new PreparedWrite() {
      @Override
      public boolean oneStatement() {
        return write.oneStatement();
      }

      @Override
      public List<WriteResult> write() throws DatabaseError {
        return backend.write(write, settings(table, table.has(TableTrait.LAX)), null);
      }
    };
  }

  /** A write that may fail after its rows are in the table. */
  PreparedWrite inOwnMode(List<TableRow> rows, PreparedWrite write) {
    return () -> {
      Inspector inspector = new Inspector(rows);
      List<WriteResult> written;
      try {
        written = backend.write(write, settings(rows.get(0).table(), false), inspector);
      } catch (DatabaseError error) {
        // A changed value may be all that made the row a duplicate or an orphan.
        if (rows.size() == 1
            && !inspector.asked
            && error.code() > 0
            && dialect.rowError(error) != null) {
          inspector.after(0);
        }
        throw error;
      }
      if (!inspector.asked) {
        inspector.after(0);
      }
      return written;
    };
  }

  private List<SettingOverride> settings(Table table, boolean strict) {
    List<SettingOverride> settings = new ArrayList<>(2);
    if (strict) {
      settings.add(mode.strict());
    }
    if (table.has(TableTrait.KEYS_UNCHECKED)) {
      settings.add(mode.uniqueChecks());
    }
    return settings;
  }

  private boolean emptyEnum(TableRow row, DatabaseError error) {
    Column column = columnWithoutValue(row, error);
    if (column == null || column.type() != Column.Type.OTHER) {
      return false;
    }
    Object value = row.value(column);
    return "".equals(value) || (value instanceof byte[] bytes && bytes.length == 0);
  }

  private @Nullable Column columnWithoutValue(TableRow row, DatabaseError error) {
    String name = mode.columnWithoutValue(error);
    return name == null ? null : row.table().column(new Identifier(name, true));
  }

  /** Raises the first warning of a statement that is not excused. */
  private final class Inspector implements OverridingBackend.Inspection {
    private final List<TableRow> rows;
    private boolean asked;

    Inspector(List<TableRow> rows) {
      this.rows = rows;
    }

    @Override
    public void after(int firstRow) throws DatabaseError {
      asked = true;
      for (DatabaseError error : mode.overlooked(backend)) {
        int named = dialect.rowNamedBy(error);
        int index = named < 0 || firstRow + named >= rows.size() ? -1 : firstRow + named;
        if (index < 0 || !emptyEnum(rows.get(index), error)) {
          throw asInStrictMode(error).atRow(index);
        }
      }
    }

    private DatabaseError asInStrictMode(DatabaseError warning) {
      Column column = columnWithoutValue(rows.get(0), warning);
      return column == null
          ? warning
          : switch (column.type()) {
            case TEXT, PADDED_TEXT, BINARY -> mode.tooLong(column.name());
            default -> warning;
          };
    }
  }
}
