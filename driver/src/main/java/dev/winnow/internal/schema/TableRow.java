package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.LargeValue;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.dialect.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A row that was sent, with its table and whatever has been learned of its values since. */
public final class TableRow {
  private final Layout layout;
  private final Row row;
  private final long position;
  private final RowSource.@Nullable Feed feed;
  private final boolean flawed;
  // Null for most rows, which learn nothing.
  private @Nullable Map<Column, @Nullable Object> learned;
  private Map<Column, Object> reportedKeys = Map.of();
  private Map<Link, Object> storedSpellings = Map.of();

  private @Nullable ReturnedValues returned;
  private Set<Link> parentsFound = Set.of();
  private boolean awaitsParents;
  private boolean strict;
  // The key that was asked for last, since each step of a row's way asks for the same one.
  private @Nullable KeySpace lastSpace;
  private @Nullable Object lastKey;

  /**
   * Sees a row as a row of its table.
   *
   * @param position the row's place among all that the connection sent, from 1
   */
  public TableRow(Layout layout, Row row, long position) {
    this.layout = layout;
    this.row = row;
    this.position = position;
    RowSource source = row.source();
    this.feed = source == null ? null : source.feed();
    this.flawed = source != null && !source.flaws().isEmpty();
  }

  /** Whether the value is one that Winnow has in hand, NULL included. */
  public static boolean known(@Nullable Object value) {
    // Text and numbers come first, as a test for an interface is slow where it fails.
    return value instanceof String
        || value instanceof Number
        || !(value instanceof Row.Keyword
            || value instanceof Row.Expression
            || value instanceof LargeValue);
  }

  public Layout layout() {
    return layout;
  }

  public Table table() {
    return layout.table();
  }

  /** The row as the application sent it. */
  public Row sent() {
    return row;
  }

  /** Whether its reader has found fault with it. */
  public boolean flawed() {
    return flawed;
  }

  @SuppressWarnings("ReferenceEquality") // Rows that share these share the objects.
  boolean alike(TableRow other) {
    return layout == other.layout && feed == other.feed && row.insert() == other.row.insert();
  }

  /** Notes that the row is no part of a load, so that it is stored or its call fails. */
  public void makeStrict() {
    strict = true;
  }

  public boolean strict() {
    return strict;
  }

  /** Notes that the links which the database does not check are judged only at commit. */
  public void awaitParents() {
    awaitsParents = true;
  }

  public boolean awaitsParents() {
    return awaitsParents;
  }

  /** Whether the row's parent by this link need not exist until commit. */
  public boolean defers(Link link) {
    return link.deferred() || (awaitsParents && link.unenforced());
  }

  /** Notes the links whose parents have just been seen, so that nobody need look again. */
  public void parentsFound(Set<Link> links) {
    parentsFound = links;
  }

  public boolean parentFound(Link link) {
    return parentsFound.contains(link);
  }

  public long position() {
    return position;
  }

  /** The column's value, as {@link Row#value} gives it; DEFAULT if the row leaves it out. */
  public @Nullable Object value(Column column) {
    if (learned != null && learned.containsKey(column)) {
      return learned.get(column);
    }
    int at = layout.position(column);
    return at < 0 ? Row.Keyword.DEFAULT : layout.asReceived(row.value(at));
  }

  /** The same for the column at this position of its layout. */
  public @Nullable Object valueAt(int position) {
    return learned == null
        ? layout.asReceived(row.value(position))
        : value(layout.columns().get(position));
  }

  /** Notes a value that the database generated or computed, or that stands in for one. */
  public void learn(Column column, @Nullable Object value) {
    if (learned == null) {
      learned = new LinkedHashMap<>(4);
    }
    learned.put(column, value);
    lastSpace = null;
  }

  /** Whether these values are the ones that the row is known to have. */
  public boolean has(Map<Column, Object> values) {
    KeyValues keyValues = layout.keyValues();
    return values.entrySet().stream()
        .allMatch(
            entry -> {
              Object own = value(entry.getKey());
              return own != null
                  && keyValues
                      .normal(own, entry.getKey())
                      .equals(keyValues.normal(entry.getValue(), entry.getKey()));
            });
  }

  public void forget(Column column) {
    if (learned != null) {
      learned.remove(column);
    }
    lastSpace = null;
  }

  public Map<Column, @Nullable Object> learned() {
    return learned == null ? Map.of() : learned;
  }

  /** Notes the keys that the session reports for the row, though it was not written. */
  public void reportedAs(Map<Column, Object> keys) {
    reportedKeys = keys;
  }

  public Map<Column, Object> reportedKeys() {
    return reportedKeys;
  }

  /** Notes what the application gets back for a row that may have to be written again. */
  public void returned(@Nullable ReturnedValues values) {
    returned = values;
  }

  public @Nullable ReturnedValues returned() {
    return returned;
  }

  /** A row with the same values, and none of the other notes. */
  public TableRow copy() {
    TableRow copy = new TableRow(layout, row, position);
    learned().forEach(copy::learn);
    return copy;
  }

  /** The row to write again: one that also states the defaults which the application has seen. */
  public TableRow withReturnedDefaults() {
    if (returned == null || returned.defaults().isEmpty()) {
      return this;
    }
    TableRow stated = copy();
    returned.defaults().forEach(stated::learn);
    return stated;
  }

  /** Whether it would be written with a generated key that its column takes from no INSERT. */
  public boolean statesClosedIdentity() {
    Column identity = table().identity();
    return identity != null
        && identity.filling() == Column.Filling.IDENTITY_ONLY
        && learned().containsKey(identity);
  }

  /** The row to write: as it was sent, with the learned values in place of what gave them. */
  public Row pinned(Dialect dialect) {
    return learned == null || learned.isEmpty() ? row : withPins(dialect);
  }

  private Row withPins(Dialect dialect) {
    Map<Integer, @Nullable Object> replaced = new TreeMap<>();
    Map<String, @Nullable Object> added = new LinkedHashMap<>();
    boolean overriding = false;
    for (Map.Entry<Column, @Nullable Object> pin : learned().entrySet()) {
      Column column = pin.getKey();
      if (column.filling() == Column.Filling.COMPUTED) {
        continue;
      }
      int at = layout.position(column);
      if (at < 0) {
        added.put(dialect.quote(column.name()), pin.getValue());
      } else {
        replaced.put(at, pin.getValue());
      }
      // An expression for such a column is the application's mistake, and must stay one.
      overriding |=
          (column.filling() == Column.Filling.IDENTITY_ALWAYS
                  && (at < 0 || !(row.value(at) instanceof Row.Expression)))
              || (column.identity() && row.insert().ignoresIdentityValues());
    }
    List<String> implied =
        added.isEmpty() || row.insert().columns() != null
            ? List.of()
            : layout.columns().stream().map(column -> dialect.quote(column.name())).toList();
    return row.with(new Row.Pins(replaced, added, implied, overriding));
  }

  /** The row's key in normal form; null if a part of it is NULL or not known. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  public @Nullable Object key(KeySpace space) {
    if (space != lastSpace) {
      lastKey = key(space, space);
      lastSpace = space;
    }
    return lastKey;
  }

  /** The key of the parent that the row points to; null if it points to none that is known. */
  public @Nullable Object parentKey(Link link) {
    Object stored = storedSpellings.isEmpty() ? null : storedSpellings.get(link);
    return stored != null ? stored : key(link.child(), link.parent());
  }

  /** Notes that the parent spells its key in another way, which the database takes as equal. */
  public void respell(Link link, Object parentKey) {
    if (storedSpellings.isEmpty()) {
      storedSpellings = new HashMap<>(4);
    }
    storedSpellings.put(link, parentKey);
  }

  public Map<Link, Object> storedSpellings() {
    return storedSpellings;
  }

  private @Nullable Object key(KeySpace own, KeySpace target) {
    int width = own.columns().size();
    if (width == 1) {
      return part(own.columns().get(0), target.columns().get(0));
    }
    List<Object> parts = new ArrayList<>(width);
    for (int i = 0; i < width; i++) {
      Object part = part(own.columns().get(i), target.columns().get(i));
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    return parts;
  }

  private @Nullable Object part(Column own, Column target) {
    Object value = value(own);
    // The commonest keys are in normal form, or nearly.
    if (own.type() == Column.Type.INTEGER && target.type() == Column.Type.INTEGER) {
      if (value instanceof Integer number) {
        return number.longValue();
      }
      if (value instanceof Long) {
        return value;
      }
    }
    if (value == null || !known(value)) {
      return null;
    }
    Object stored = layout.keyValues().normal(value, own);
    return own.type() == target.type() ? stored : layout.keyValues().comparedWith(stored, target);
  }
}
