package dev.winnow.internal.hierarchy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SharedObjects;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.store.KeyBytes;
import dev.winnow.internal.store.LongArray;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The name and the count of rows of each hierarchy, by its number, in any quantity. */
public final class HierarchyLog implements AutoCloseable {
  /** What a record's last field holds. */
  private enum Naming {
    POSITION,
    WHOLE_NUMBER,
    OFFSET_OF_KEY
  }

  private static final Naming[] NAMINGS = Naming.values();
  private static final int ROWS = 0;
  private static final int TABLE_AND_NAMING = 1;
  private static final int NAME = 2;
  private static final int FIELDS = 3;

  private final LongArray records = new LongArray();
  private final LongArray keys = new LongArray();
  private final SharedObjects<Table> tables = new SharedObjects<>();
  private long first = 1;

  /** The lowest number that it still knows. */
  public long first() {
    return first;
  }

  /** The number that the next hierarchy will get. */
  public long end() {
    return first + records.size() / FIELDS;
  }

  /** How many rows have been counted with a hierarchy, accepted or not. */
  public long rows(long number) {
    return records.get(offset(number) + ROWS);
  }

  public RootName name(long number) {
    long both = records.get(offset(number) + TABLE_AND_NAMING);
    Table table = tables.get((int) (both / NAMINGS.length));
    long name = records.get(offset(number) + NAME);
    return switch (NAMINGS[(int) (both % NAMINGS.length)]) {
      case POSITION -> new RootName(table, null, name);
      case WHOLE_NUMBER -> new RootName(table, name, 0);
      case OFFSET_OF_KEY -> new RootName(table, KeyBytes.decode(keys.bytesAt(name)), 0);
    };
  }

  /** Enters the next hierarchy, with its root as its one row. Without a key it goes by position. */
  @SuppressWarnings("EnumOrdinal") // It is read back only by this process.
  void add(TableRow root, @Nullable Object key) throws DatabaseError {
    Naming naming = Naming.POSITION;
    long name = root.position();
    if (key instanceof Long number) {
      naming = Naming.WHOLE_NUMBER;
      name = number;
    } else if (key != null) {
      naming = Naming.OFFSET_OF_KEY;
      name = keys.size();
      keys.addBytes(KeyBytes.encode(key));
    }
    records.reserve(records.size() + FIELDS);
    records.add(1);
    records.add((long) tables.numberOf(root.table()) * NAMINGS.length + naming.ordinal());
    records.add(name);
  }

  void addRow(long number) {
    records.set(offset(number) + ROWS, rows(number) + 1);
  }

  /** Forgets all so far. Later ones go on from the same number. */
  void clear() {
    first = end();
    records.truncate(0);
    keys.truncate(0);
  }

  /** The same, and passes over so many numbers. */
  void skip(int count) {
    clear();
    first += count;
  }

  @Override
  public void close() {
    clear();
    records.close();
    keys.close();
  }

  private long offset(long number) {
    return Objects.checkIndex(number - first, end() - first) * FIELDS;
  }
}
