package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.outcome.OutcomeObserver;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.schema.KeyColumn;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.schema.UniqueKey;
import dev.winnow.internal.write.Probes;
import dev.winnow.internal.write.RowQuery;
import dev.winnow.internal.write.StoredRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which keys of a row that was left out are skipped. All its unique and linked keys are,
 * except:
 *
 * <ul>
 *   <li>one that a row of the same transaction has, unless that row differs and has had children;
 *   <li>those of the stored row that an upsert names;
 *   <li>those of a stored row that it equals, in more than its keys.
 * </ul>
 *
 * <p>A key is first skipped, and lifted once the stored row has been read. So stored rows are read
 * many at a time, and a failure in between errs on the safe side.
 */
public final class SkippedRows implements OutcomeObserver {
  private static final int MAX_WAITING = 1_000;

  /** Hears of a key that is no longer skipped. */
  public interface Lifted {
    void meantStoredRow(TableRow row, NamedKey key) throws DatabaseError;
  }

  /** A key by which a program could name a row. */
  public record NamedKey(KeySpace space, Object key) {}

  /**
   * A row that waits to be compared with the stored one.
   *
   * @param by the keys that may lead to the stored row, the likeliest first
   */
  private record Waiting(TableRow row, List<NamedKey> keys, List<KeySpace> by) {}

  private final SkippedKeys keys;
  private final StoredRows storedRows;
  private WrittenKeys written = new WrittenKeys();
  // Those of the last transaction that a stop has committed, while its file has unread rows.
  private WrittenKeys keptByStop = new WrittenKeys();
  private boolean cut;
  private final List<Waiting> waiting = new ArrayList<>();
  // The waiting row that had each key last. A later row's word stands.
  private final Map<Long, TableRow> lastWord = new HashMap<>();
  private final BitSet settled = new BitSet();
  private long callStart;
  private final Set<TableId> tables = new HashSet<>();
  // What is known of the table whose rows come, so that a row costs no lookup.
  private @Nullable Table current;
  private KeySet[] ownSets = {};
  private int linkedSets;
  private KeySet[] parentSets = {};
  // The links to tables that the transaction has sent rows to.
  private final BitSet loaded = new BitSet();
  private List<KeySpace> spaces = List.of();
  private @Nullable DatabaseError failure;

  public SkippedRows(SkippedKeys keys, Probes probes) {
    this.keys = keys;
    this.storedRows = new StoredRows(new RowQuery(probes));
  }

  /** The table's linked keys, and then its other unique ones. */
  public List<KeySpace> spaces(Table table) {
    use(table);
    return spaces;
  }

  /** Notes the parents of rows of one layout, whatever becomes of the rows. */
  public void sent(TableRows rows) {
    use(rows.first().table());
    for (int at = loaded.nextSetBit(0);
        at >= 0 && at < parentSets.length;
        at = loaded.nextSetBit(at + 1)) {
      Link link = rows.first().table().links().get(at);
      KeyColumn parents = KeyColumn.parents(rows, link);
      for (int i = 0; i < rows.size(); i++) {
        Object key = parents.repeatsLast(i) && !link.self() ? null : parents.get(i);
        if (key != null && !(link.self() && key.equals(rows.get(i).key(link.parent())))) {
          written.pointedTo(parentSets[at].log.hash(key));
        }
      }
    }
  }

  /** Rows of one layout are in their table. */
  public void stored(TableRows rows) throws DatabaseError {
    use(rows.first().table());
    KeyColumn[] columns = new KeyColumn[ownSets.length];
    for (int at = 0; at < ownSets.length; at++) {
      KeySet set = ownSets[at];
      columns[at] = KeyColumn.own(rows, set.log.space());
      written.taken(set.log, columns[at]);
      boolean anySkipped = keys.holdsAny(set);
      for (int i = 0; anySkipped && i < rows.size(); i++) {
        long hash = columns[at].has(i) ? set.log.hash(columns[at], i) : 0;
        if (hash != 0 && keys.mayHold(set, hash)) {
          TableRow row = rows.get(i);
          lift(row, set, hash, row.sent().upsert() ? KeyState.MEANT : KeyState.FREE);
        }
      }
    }
    for (int i = 0; linkedSets > 0 && columns.length > 1 && i < rows.size(); i++) {
      tie(columns, i);
    }
  }

  /** A row's linked keys come first, and are tied into a ring. The others lead into it. */
  private void tie(KeyColumn[] columns, int row) {
    long first = 0;
    long linked = 0;
    for (int at = 0; at < columns.length; at++) {
      if (columns[at].has(row)) {
        long hash = ownSets[at].log.hash(columns[at], row);
        if (linked != 0) {
          written.sameRow(hash, linked);
        }
        if (at < linkedSets) {
          first = first == 0 ? hash : first;
          linked = hash;
        }
      }
    }
    if (first != linked) {
      written.sameRow(first, linked);
    }
  }

  /** The options make the row one with the stored row that has this key. */
  public void merged(TableRow row, NamedKey named) throws DatabaseError {
    KeySet set = keys.set(named.space());
    lift(row, set, set.log.hash(named.key()), KeyState.MEANT);
  }

  /**
   * The row was passed over, as it equals a stored one.
   *
   * @param ofStoredRow false if the key only stands in for that row's
   */
  public void identical(TableRow row, NamedKey named, boolean ofStoredRow) throws DatabaseError {
    KeySet set = keys.set(named.space());
    long hash = hash(named);
    if (!ofStoredRow) {
      keys.skip(row, set, named.key());
    } else if (!row.table().linkedKeys().contains(named.space())
        || wrote(named.space(), named.key())) {
      lift(row, set, hash, KeyState.FREE);
    } else {
      lastWord.remove(hash);
      keys.resent(row, set, hash);
    }
  }

  /**
   * The row was rejected.
   *
   * @param mayRepeat false if it cannot equal a stored row, for the fault that it has
   * @return the keys that are skipped for now
   */
  public List<NamedKey> rejected(TableRow row, List<NamedKey> named, boolean mayRepeat)
      throws DatabaseError {
    List<NamedKey> skipped = skip(row, named, true);
    boolean upsert = row.sent().upsert();
    if (!skipped.isEmpty() && (mayRepeat || upsert)) {
      List<KeySpace> by =
          named.stream()
              .map(NamedKey::space)
              .filter(
                  space -> row.key(space) != null && (!upsert || ConflictTarget.names(row, space)))
              .distinct()
              .toList();
      waiting.add(new Waiting(row, skipped, by));
      skipped.forEach(key -> lastWord.put(hash(key), row));
    }
    return skipped;
  }

  /** A stop has kept the row from being tried. */
  public void unwritten(TableRow row, List<NamedKey> named) throws DatabaseError {
    skip(row, named, false);
  }

  /** Whether anything has been decided of a row of the last call. */
  public boolean settled(TableRow row) {
    return settled.get(Math.toIntExact(row.position() - callStart));
  }

  /** Whether a row of the open transaction has this key. */
  public boolean wrote(KeySpace space, Object key) {
    return written.isTaken(keys.set(space).log, key);
  }

  /** Whether a row has this key that was committed at the last stop. */
  public boolean keptByStop(KeySpace space, Object key) {
    return keptByStop.isTaken(keys.set(space).log, key);
  }

  public boolean anyWait() {
    return !waiting.isEmpty();
  }

  /** Whether {@link #compare} can change what becomes of any child. */
  public boolean parentsWait() {
    return failure != null
        || (anyWait() && waiting.get(waiting.size() - 1).row().table().pointedTo());
  }

  /** Whether {@link #compare} is due before rows of this table are judged. */
  public boolean mustCompareBefore(Table table) {
    if (waiting.isEmpty()) {
      return false;
    }
    Table last = waiting.get(waiting.size() - 1).row().table();
    return waiting.size() >= MAX_WAITING || table.selfLinked() || !last.equals(table);
  }

  /**
   * Reads the stored rows that rejected rows may have meant, and lifts the keys of those that did.
   *
   * @param lifted hears of each such key
   */
  public void compare(Lifted lifted) throws DatabaseError {
    if (failure != null) {
      throw failure;
    }
    try {
      List<Waiting> left = List.copyOf(waiting);
      for (int round = 0; !left.isEmpty(); round++) {
        left = compare(left, round, lifted);
      }
    } finally {
      forgetWaiting();
    }
  }

  /** The rows so far have had all their children, so a different repeat of one is skipped. */
  public void childrenComplete() {
    written.close();
  }

  /** Ends the accounts of rows that came while no transaction was open. */
  public void endWithoutTransaction() {
    forgetWaiting();
    tables.clear();
    current = null;
    keys.transactionEnded(true);
  }

  @Override
  public void received(long firstPosition, int rows) {
    callStart = firstPosition;
    settled.clear();
    written.callBegins(firstPosition);
    keys.received(firstPosition + rows - 1);
  }

  @Override
  public void written(TableRows rows, WriteResult[] results) {
    for (int i = 0; i < rows.size(); i++) {
      settle(rows.get(i));
    }
  }

  @Override
  public void rejected(Rejection rejection, RejectRecord.Origin origin) {
    settle(rejection.row());
  }

  @Override
  public void identical(Rejection unrecorded) {
    settle(unrecorded.row());
  }

  @Override
  public void passedOver(
      TableRow row, Entry.Fate fate, @Nullable WriteResult result, boolean stored) {
    settle(row);
    sent(TableRows.of(row));
    try {
      if (fate == Entry.Fate.WRITTEN) {
        stored(TableRows.of(row));
      } else if (fate == Entry.Fate.MERGED) {
        for (NamedKey named : stated(row)) {
          merged(row, named);
        }
      }
    } catch (DatabaseError raisedLater) {
      failure = raisedLater;
    }
  }

  @Override
  public void recalled(TableRow row) {
    dropped(row, 0, true);
    try {
      skip(row, stated(row), true);
    } catch (DatabaseError raisedLater) {
      failure = raisedLater;
    }
  }

  @Override
  public void dropped(TableRow row, long hierarchy, boolean forGood) {
    stated(row).forEach(named -> written.givenUp(hash(named)));
  }

  @Override
  public void cutAt(long hierarchy) {
    cut = true;
  }

  @Override
  public void rolledBackTo(long position, long rows) {
    waiting.removeIf(each -> each.row().position() >= position);
    written.rollBackTo(position);
    keys.rolledBackTo(position);
  }

  @Override
  public void transactionEnded(boolean committed, long rows) {
    forgetWaiting();
    if ((cut && committed) || !keys.anyUnread()) {
      keptByStop.close();
    }
    if (cut && committed) {
      keptByStop = written;
      written = new WrittenKeys();
    }
    cut = false;
    written.close();
    tables.clear();
    current = null;
    keys.transactionEnded(committed);
    failure = null;
  }

  private List<NamedKey> skip(TableRow row, List<NamedKey> named, boolean tried)
      throws DatabaseError {
    List<NamedKey> skipped = new ArrayList<>(named.size());
    for (NamedKey each : named) {
      long hash = hash(each);
      if (!wrote(each.space(), each.key()) || (tried && written.isPointedTo(hash))) {
        lastWord.remove(hash);
        keys.skip(row, keys.set(each.space()), each.key());
        skipped.add(each);
      }
    }
    return skipped;
  }

  private void lift(TableRow row, KeySet set, long hash, KeyState state) throws DatabaseError {
    if (!lastWord.isEmpty()) {
      lastWord.remove(hash);
    }
    keys.lift(row, set, hash, state);
  }

  /** Looks by each row's key of this rank, and gives the rows that have another to try. */
  private List<Waiting> compare(List<Waiting> rows, int rank, Lifted lifted) throws DatabaseError {
    Map<List<Object>, List<Waiting>> alike = new LinkedHashMap<>();
    for (Waiting each : rows) {
      if (rank < each.by().size()) {
        alike
            .computeIfAbsent(
                List.of(each.row().layout(), each.by().get(rank)), same -> new ArrayList<>())
            .add(each);
      }
    }
    List<Waiting> left = new ArrayList<>();
    for (List<Waiting> group : alike.values()) {
      Map<TableRow, StoredRows.Match> matches =
          storedRows.find(group.stream().map(Waiting::row).toList(), group.get(0).by().get(rank));
      for (Waiting each : group) {
        StoredRows.Match match = matches.get(each.row());
        if (match == null) {
          left.add(each);
        } else {
          judge(each, each.by().get(rank), match, lifted);
        }
      }
    }
    return left;
  }

  private void judge(Waiting repeat, KeySpace by, StoredRows.Match match, Lifted lifted)
      throws DatabaseError {
    TableRow row = repeat.row();
    for (NamedKey named : repeat.keys()) {
      long hash = hash(named);
      // The key that has found the row is its own, however it is spelled.
      Object stored = match.key(named.space());
      boolean held = match.equal() || named.space().equals(by);
      if (stored == null
          || !row.equals(lastWord.get(hash))
          || !(held || KeyValues.folded(stored).equals(KeyValues.folded(named.key())))) {
        continue;
      }
      long storedHash = hash(new NamedKey(named.space(), stored));
      KeyState state = null;
      if (row.sent().upsert()) {
        state = KeyState.MEANT;
      } else if ((wrote(named.space(), stored)
              && (match.equal() || !written.isPointedTo(storedHash)))
          || (wrote(named.space(), named.key()) && match.equal())) {
        state = KeyState.FREE;
      } else if (match.equal() && statesMoreThanKeys(row)) {
        state = KeyState.RESENT;
      }
      if (state != null) {
        lift(row, keys.set(named.space()), hash, state);
        lifted.meantStoredRow(row, named);
      }
    }
  }

  private boolean statesMoreThanKeys(TableRow row) {
    List<KeySpace> all = spaces(row.table());
    return row.layout().columns().stream()
        .anyMatch(
            column ->
                !(row.value(column) instanceof Row.Keyword)
                    && all.stream().noneMatch(space -> space.names().contains(column.name())));
  }

  private List<NamedKey> stated(TableRow row) {
    List<NamedKey> named = new ArrayList<>(2);
    for (KeySpace space : spaces(row.table())) {
      Object key = row.key(space);
      if (key != null) {
        named.add(new NamedKey(space, key));
      }
    }
    return named;
  }

  private void use(Table table) {
    if (table.equals(current)) {
      return;
    }
    current = table;
    tables.add(table.id());
    spaces =
        Stream.concat(
                table.linkedKeys().stream(), table.uniqueKeys().stream().map(UniqueKey::space))
            .distinct()
            .toList();
    linkedSets = table.pointedTo() ? table.linkedKeys().size() : 0;
    ownSets = spaces.stream().map(keys::set).toArray(KeySet[]::new);
    parentSets = new KeySet[table.links().size()];
    for (int i = 0; i < parentSets.length; i++) {
      KeySpace parent = table.links().get(i).parent();
      parentSets[i] = keys.set(parent);
      loaded.set(i, tables.contains(parent.table()));
    }
  }

  private long hash(NamedKey named) {
    return keys.set(named.space()).log.hash(named.key());
  }

  private void settle(TableRow row) {
    if (row.position() >= callStart) {
      settled.set((int) (row.position() - callStart));
    }
  }

  private void forgetWaiting() {
    waiting.clear();
    lastWord.clear();
  }
}
