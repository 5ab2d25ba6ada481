package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.Identifier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Knows which keys the database generates for a row, and stands in for those of a skipped one.
 *
 * <p>Where the client pairs keys with its rows one by one, a skipped row gets a made-up key from
 * {@link Placeholders}. Other clients sort the keys that come back, or count up from the first. For
 * them a skipped row uses up a key of the table's own generator, in its place in the order sent:
 * see {@link DrawnKeys} and {@link InsertIds}. Either way no other row ever has that key.
 */
public final class GeneratedKeys {

  private final Probes probes;
  private final Dialect dialect;
  private final boolean ordered;
  private final Placeholders placeholders;
  private final DrawnKeys drawn;
  private final InsertIds insertIds;
  private int callSize;

  /**
   * Sends nothing to the database.
   *
   * @param ordered whether the client takes the keys to be in the order of its rows
   */
  public GeneratedKeys(Probes probes, boolean ordered, LoginSource login) {
    this.probes = probes;
    this.dialect = probes.dialect();
    this.ordered = ordered;
    this.placeholders = new Placeholders(probes, login);
    this.drawn = new DrawnKeys(probes);
    this.insertIds = new InsertIds(probes, drawn);
  }

  /**
   * Comes before any row of a call is tried.
   *
   * @param anyKey whether a row may state a placeholder as its own key
   */
  public void beginCall(List<TableRow> rows, boolean anyKey) throws DatabaseError {
    callSize = rows.size();
    placeholders.beginCall(rows);
    if (!anyKey) {
      placeholders.refuseAsOwnKeys(rows);
    }
    if (ordered && dialect.has(Trait.LAST_KEY_IS_FIRST_ROW)) {
      insertIds.beginCall(rows);
    }
  }

  /**
   * Whether this row, which the engine does not write, must be shown to {@link #refusePlaceholder}.
   */
  public boolean mayStatePlaceholder(Row row) {
    List<Identifier> name = row.insert().table();
    return placeholders.anyFor(name.get(name.size() - 1).text());
  }

  /** Fails if the row states a placeholder as its own key. */
  public void refusePlaceholder(TableRow row) throws DatabaseError {
    placeholders.refuseAsOwnKeys(List.of(row));
  }

  /** Comes when every row of the call has its outcome. */
  public void finishCall() throws DatabaseError {
    InsertIds.Statement statement = insertIds.statement();
    if (statement != null) {
      statement.finish();
    }
    forgetCall();
  }

  /** Lets go of the call's rows, however it has ended. */
  public void forgetCall() {
    placeholders.beginCall(List.of());
    insertIds.forgetCall();
  }

  /**
   * Whether this column's key is told by the running call's insert id, which is looked after here.
   */
  public boolean inInsertId(Column column) {
    return column.identity() && insertIds.statement() != null;
  }

  /**
   * Whether rows like this one must be settled as soon as one is skipped, for its key to be drawn
   * in its place.
   */
  public boolean drawnInPlace(TableRow row) {
    return ordered
        && row.sent().insert().returnsRows()
        && row.table().facts().columns().stream()
            .anyMatch(column -> DrawnKeys.numeric(column) && awaits(row, column));
  }

  /** Comes before some rows are written, and says whether they have been given their identity. */
  boolean beforeWrite(List<TableRow> rows) throws DatabaseError {
    InsertIds.Statement statement = insertIds.statement();
    return statement != null && statement.beforeWrite(rows);
  }

  /** The write to run in place of this one. */
  PreparedWrite watch(PreparedWrite write) {
    InsertIds.Statement statement = insertIds.statement();
    return statement == null ? write : statement.watch(write);
  }

  /** Fails if a row that is written has been given a placeholder for its key. */
  public void accepted(TableRow row, WriteResult written) throws DatabaseError {
    placeholders.refuseAsGenerated(row, written.generated());
  }

  /** The identifying columns that the database will fill for this row. */
  public List<Column> of(TableRow row) {
    List<Column> candidates = row.layout().generatedKeys();
    for (int i = 0; i < candidates.size(); i++) {
      if (!DrawnKeys.asksFor(row, candidates.get(i), dialect)) {
        return candidates.size() == 1
            ? List.of()
            : candidates.stream().filter(key -> DrawnKeys.asksFor(row, key, dialect)).toList();
      }
    }
    return candidates;
  }

  /** The same, even if the row has been given them since it was sent. */
  public List<Column> asSent(TableRow row) {
    return of(
        row.learned().isEmpty() ? row : new TableRow(row.layout(), row.sent(), row.position()));
  }

  /**
   * Comes for a row that is not written now, though it may be later, under the key that it gets.
   */
  public void assignInsertId(TableRow row) throws DatabaseError {
    InsertIds.Statement statement = insertIds.statement();
    if (statement != null) {
      statement.skipped(row);
    }
  }

  /**
   * Whether a row that equals a stored one gets that row's keys. A client that takes keys to be in
   * the order of its rows would pair them wrongly.
   */
  public boolean tellsStored(TableRow row) {
    return !ordered && row.sent().insert().returnsRows();
  }

  /** Gives such a row its keys, or placeholders. */
  public void assignStored(TableRow row, StoredRows.Match stored) throws DatabaseError {
    if (tellsStored(row)) {
      for (Column column : of(row)) {
        row.learn(column, stored.values().get(column.name()));
      }
    }
    assignPlaceholders(row);
  }

  /** Gives a skipped row a placeholder for each key that the application will be told. */
  public void assignPlaceholders(TableRow row) throws DatabaseError {
    assignInsertId(row);
    if (!row.sent().insert().returnsRows()) {
      return;
    }
    for (Column column : row.table().facts().columns()) {
      if (awaits(row, column)) {
        Object placeholder = ordered ? drawn.inPlace(row, column) : madeUpLastKey(row, column);
        placeholder = placeholder == null ? placeholders.make(row.table(), column) : placeholder;
        if (placeholder == null) {
          throw DatabaseError.refused(
              "Row %d, for %s, must be left out, but Winnow has no stand-in to return for its key %s, and a missing key would shift the others. Send the key with the row, or do not ask for it."
                  .formatted(row.position(), row.table().id().name(), column.name()));
        }
        row.learn(column, placeholder);
      }
    }
  }

  /**
   * Keeps the session from reporting an earlier row's key as that of a skipped one.
   *
   * @return the key that the session now reports; null if it reports none
   */
  public @Nullable Object invalidateLastKey(TableRow row, Column column) throws DatabaseError {
    TableId table = row.table().id();
    if (column.identity()) {
      return invalidateLastIdentity(row, column);
    }
    return row.table().pointedTo() && column.filling() != Column.Filling.COMPUTED
        ? probes.optional(() -> dialect.invalidateSequence(probes.backend(), table, column))
        : null;
  }

  /**
   * Makes the session report the key of a row that an earlier session wrote.
   *
   * @param key null if it is not known
   */
  public void restoreLastKey(TableRow row, Column column, @Nullable Object key)
      throws DatabaseError {
    if (key == null || !column.identity()) {
      invalidateLastKey(row, column);
      return;
    }
    probes.optional(
        () -> {
          dialect.setLastKey(probes.backend(), key);
          return key;
        });
  }

  /** Notes a key that an earlier session gave, so that no placeholder repeats it. */
  public void given(TableRow row, Column column, @Nullable Object key) throws DatabaseError {
    if (key instanceof Long number && number < 0) {
      placeholders.given(row.table(), column, number, number);
    }
  }

  /** Whether the application may be told a key of the row that only the database could give. */
  private boolean awaits(TableRow row, Column column) {
    return row.table().identifies(column)
        && row.sent().insert().mayReturn(column)
        && !inInsertId(column)
        && (row.value(column) instanceof Row.Expression
            || (row.layout().generatedKeys().contains(column)
                && DrawnKeys.asksFor(row, column, dialect)));
  }

  private @Nullable Object invalidateLastIdentity(TableRow row, Column column)
      throws DatabaseError {
    Table table = row.table();
    boolean countsOn = dialect.has(Trait.LAST_KEY_IS_FIRST_ROW);
    Object used = ordered && countsOn ? drawn.one(row, column) : null;
    if (used != null) {
      dialect.setLastKey(probes.backend(), used);
      return used;
    }
    // Zero will not do if a row has it, or if the application counts on from it.
    boolean far =
        countsOn && (row.sent().oneOfSeveral() || !placeholders.allPositive(table, column));
    Object key =
        probes.optional(
            () ->
                dialect.invalidateLastKey(
                    probes.backend(),
                    table.id(),
                    column.name(),
                    far,
                    () -> placeholders.make(table, column)));
    if (far && key instanceof Long number) {
      placeholders.given(table, column, number, number + callSize);
    }
    return key;
  }

  /** The placeholder that the session already reports for the row; null if it reports none. */
  private static @Nullable Object madeUpLastKey(TableRow row, Column column) {
    return row.reportedKeys().get(column) instanceof Long key && key < 0 ? key : null;
  }
}
