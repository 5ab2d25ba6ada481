package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that equal a stored one in every column sent, for {@code identicalRows=ignore}.
 *
 * <p>A row is compared once it is refused, so clean rows cost nothing. After one identical row, the
 * table's rows are compared before they are written, until a batch has none.
 */
public final class IdenticalRows {
  /** How many rows are worth comparing together. */
  public static final int AT_ONCE = 1_000;

  /** Stands for the database's answer to a row that need not be tried. */
  public static final Refusal UNTRIED =
      new Refusal(
          List.of(
              new Fault(ErrorCode.DUPLICATE_KEY, List.of(), "the row is stored already", "", null)),
          null);

  /** Rows that one query can compare. */
  private record Kind(Layout layout, KeySpace by, List<Column> generated) {}

  private final Dialect dialect;
  private final StoredRows storedRows;
  private final GeneratedKeys generatedKeys;
  private final Options options;
  private final Set<TableId> repeating = new HashSet<>();
  // Of the rows that are being written.
  private final Set<TableRow> lookedAhead = new HashSet<>();
  private final Map<TableRow, StoredRows.Match> found = new HashMap<>();

  public IdenticalRows(Probes probes, GeneratedKeys generatedKeys, Options options) {
    this.dialect = probes.dialect();
    this.storedRows = new StoredRows(new RowQuery(probes));
    this.generatedKeys = generatedKeys;
    this.options = options;
  }

  public boolean ignored() {
    return options.ignoresIdenticalRows();
  }

  /** Whether the table's last rows were stored already. */
  public boolean expected(Table table) {
    return repeating.contains(table.id());
  }

  /** The stored row that this one was found to equal, with its generated keys; null if none. */
  public StoredRows.@Nullable Match of(TableRow row) {
    return found.isEmpty() ? null : found.get(row);
  }

  /** Comes before rows of one table are written. */
  public void lookAhead(List<TableRow> rows) throws DatabaseError {
    Table table = rows.get(0).table();
    // A deferred key refuses no row until the commit.
    if (!ignored() || !(expected(table) || table.deferred())) {
      return;
    }
    // Where a row may change a stored one, what is read now says nothing of those after it.
    if ((options.duplicates() == Options.Duplicates.LAST_ROW && !table.leaf())
        || rows.stream().anyMatch(row -> row.strict() || row.sent().upsert())) {
      repeating.remove(table.id());
      return;
    }
    List<TableRow> fresh = rows.stream().filter(lookedAhead::add).toList();
    compare(fresh, false, false);
    if (!fresh.isEmpty() && !anyFound(fresh)) {
      repeating.remove(table.id());
    }
  }

  /** Compares rows of one table that were refused, or that point to a row that was. */
  public void refused(Map<TableRow, Refusal> refusals) throws DatabaseError {
    List<TableRow> rows = refusals.keySet().stream().filter(row -> of(row) == null).toList();
    Set<TableRow> seen = compare(rows, true, false);
    if (dialect.has(Trait.SHARE_LOCK_SEES_LATEST)) {
      // The row that a duplicate has met may be newer than the transaction's snapshot.
      List<TableRow> unseen = new ArrayList<>();
      refusals.forEach(
          (row, why) -> {
            // A lock on a key that no row has would close its gap to other loaders.
            KeySpace by =
                of(row) == null && !seen.contains(row)
                    ? key(row, generatedKeys.asSent(row), true)
                    : null;
            if (by != null && why.faults().stream().anyMatch(fault -> by.equals(fault.repeats()))) {
              unseen.add(row);
            }
          });
      compare(unseen, true, true);
    }
    if (anyFound(rows)) {
      repeating.add(rows.get(0).table().id());
    }
  }

  /** Compares one row before it is tried. */
  public boolean isStored(TableRow row) throws DatabaseError {
    if (ignored() && of(row) == null && !row.sent().upsert()) {
      compare(List.of(row), false, false);
    }
    return of(row) != null;
  }

  /** Lets go of the rows, once they are settled. */
  public void forgetRows() {
    lookedAhead.clear();
    found.clear();
  }

  private boolean anyFound(List<TableRow> rows) {
    return rows.stream().anyMatch(found::containsKey);
  }

  /** Gives the rows whose key a stored row has. */
  private Set<TableRow> compare(List<TableRow> rows, boolean refused, boolean locks)
      throws DatabaseError {
    Map<Kind, List<TableRow>> kinds = new LinkedHashMap<>();
    for (TableRow row : rows) {
      List<Column> generated = generatedKeys.asSent(row);
      KeySpace by = ValueChecks.ofSource(row) == null ? key(row, generated, refused) : null;
      if (by != null) {
        kinds
            .computeIfAbsent(new Kind(row.layout(), by, generated), same -> new ArrayList<>())
            .add(row);
      }
    }
    Set<TableRow> seen = new HashSet<>();
    for (Map.Entry<Kind, List<TableRow>> alike : kinds.entrySet()) {
      Kind kind = alike.getKey();
      List<Column> compared = new ArrayList<>(kind.layout().columns());
      compared.removeAll(kind.generated());
      List<Column> read = new ArrayList<>(compared);
      read.addAll(kind.generated());
      StoredRows.Reading reading =
          new StoredRows.Reading(read, compared, locks, dialect.has(Trait.MYSQL_LITERALS));
      storedRows
          .find(alike.getValue(), kind.by(), reading)
          .forEach(
              (row, match) -> {
                seen.add(row);
                if (match.equal()) {
                  found.put(row, match);
                }
              });
    }
    return seen;
  }

  /**
   * A unique key that the row states. Any one finds a row that is equal in all columns. A row may
   * be stored twice outside a partial index, so such a key counts only once the row is refused.
   */
  private static @Nullable KeySpace key(TableRow row, List<Column> generated, boolean refused) {
    KeySpace partial = null;
    for (UniqueKey unique : row.table().uniqueKeys()) {
      KeySpace space = unique.space();
      if (row.key(space) != null && Collections.disjoint(space.columns(), generated)) {
        if (!space.filtered()) {
          return space;
        }
        partial = space;
      }
    }
    return refused ? partial : null;
  }
}
