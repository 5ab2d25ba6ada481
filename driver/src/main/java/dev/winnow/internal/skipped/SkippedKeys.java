package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.ledger.RunKeys;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import dev.winnow.internal.store.Hashes;
import dev.winnow.internal.store.LongMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys that must not lead a program to a stored row, because the row that it sent with them was
 * left out. {@link SkippedRows} decides which they are; this class keeps them.
 *
 * <p>A borrowing's own keys follow its transactions, and expire only between them. Those that links
 * point to are also told to the process after each call, and to a named run at each commit. All are
 * found by a hash, and spill to disk.
 */
public final class SkippedKeys {
  /** What a key means for a row that points to it. */
  public enum Standing {
    FREE,
    SKIPPED,
    /** Its row equals the stored one, so its children may be stored already. */
    RESENT,
    /** Another borrowing of this process has skipped it. */
    SKIPPED_ELSEWHERE,
    /** It may be among the rows of a file that a stop has left unread. */
    UNREAD
  }

  private final ProcessKeys process;
  private final Map<KeySpace, KeySet> sets = new HashMap<>();
  // The code of each key's state, and a mark at the seed of each kind that has any.
  private final LongMap ofRun = new LongMap();
  private @Nullable RunKeys run;
  private @Nullable String login;
  private long received;
  private boolean inTransaction;
  private boolean outlivesRollback;
  private boolean alone;

  public SkippedKeys(ProcessKeys process) {
    this.process = process;
  }

  /** Whether the borrowing has any of its own. */
  public boolean any() {
    expire();
    for (KeySet set : sets.values()) {
      if (!set.log.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** Whether a row for a table of this name, in upper case, may take or point to a skipped key. */
  public boolean mayConcern(String table) {
    return any() || process.mayHold(table);
  }

  /** Whether {@link #standing} can be anything but free, for the table that is being loaded. */
  public boolean holdsAny(KeySpace space) {
    return holdsAny(set(space));
  }

  public Standing standing(KeySpace space, Object key) {
    KeySet set = set(space);
    Standing standing = standing(set, set.log.hash(key));
    return standing == Standing.FREE && set.unread ? Standing.UNREAD : standing;
  }

  /** Whether this borrowing has skipped it, whatever others say. */
  public boolean skippedHere(KeySpace space, Object key) {
    KeyLog log = set(space).log;
    return log.stateOf(log.hash(key)) == KeyState.SKIPPED;
  }

  /** A skipped key that differs from this one only in case, accents or padding. */
  public @Nullable Object similarKey(KeySpace space, Object key) {
    KeyLog log = set(space).log;
    long entry = log.find(spellingHash(log, key));
    Object similar = entry < 0 ? null : log.keyAt(entry).normal();
    return key.equals(similar) ? null : similar;
  }

  /** Comes before rows of a table are judged. */
  public void loading(Table table, LoginSource source) throws DatabaseError {
    begin();
    for (KeySpace space : table.linkedKeys()) {
      loading(space, source);
      set(space).unread = false;
    }
    for (Link link : table.links()) {
      loading(link.parent(), source);
    }
    for (UniqueKey unique : table.uniqueKeys()) {
      set(unique.space()).loading();
    }
  }

  /** A stop has ended a file before its last rows. That holds until the table is loaded again. */
  public void leftUnread(Table table) {
    table.linkedKeys().forEach(space -> set(space).unread = true);
  }

  /** Learns what the run's writers have committed. */
  public void readRun(RunKeys current) throws DatabaseError {
    if (!current.equals(run)) {
      writeRun();
      ofRun.close();
      current.rewind();
      run = current;
    }
    current.read(ofRun::close, ofRun::put);
  }

  /** Tells the process of the keys that links point to. */
  public void share(LoginSource source) throws DatabaseError {
    for (KeySet set : sets.values()) {
      if (set.hasNews()) {
        set.share(login(source));
      }
    }
  }

  /** Tells the run of the transaction's keys that links point to. It must commit next. */
  public void writeRun() throws DatabaseError {
    if (run == null) {
      return;
    }
    RunKeys.Part part = new RunKeys.Part();
    for (KeySet set : sets.values()) {
      KeyLog log = set.log;
      if (!set.linked || log.committedEnd() == log.end()) {
        continue;
      }
      part.add(log.seed(), KeyState.SKIPPED.code());
      for (long entry = log.committedEnd(); entry < log.end(); entry = log.after(entry)) {
        if (part.full()) {
          run.write(part);
        }
        part.add(log.hashAt(entry), log.stateOf(log.hashAt(entry)).code());
      }
    }
    run.write(part);
  }

  /** The open transaction is Winnow's own, so the client will not take its rollback to heart. */
  public void outliveRollback() {
    outlivesRollback = true;
  }

  /** Forgets all, and heeds no other borrowing, for a front that knows each row's parent itself. */
  public void ignoreAll() {
    rolledBackTo(0);
    clear();
    alone = true;
  }

  /** Takes over what another connection of the same borrowing has committed. */
  public void copyFrom(SkippedKeys other) throws DatabaseError {
    for (KeySet theirs : other.sets.values()) {
      KeySet own = set(theirs.log.space());
      own.linked |= theirs.linked;
      own.log.copyFrom(theirs.log);
    }
  }

  /**
   * Forgets the borrowing's keys.
   *
   * @param next the run of the next borrowing, whose keys need not be read again
   */
  public void borrowingEnded(@Nullable RunKeys next) {
    transactionEnded(false);
    sets.values().forEach(KeySet::close);
    if (run != null && !run.equals(next)) {
      clear();
    }
    sets.clear();
    alone = false;
  }

  KeySet set(KeySpace space) {
    KeySet set = sets.get(space);
    if (set == null) {
      set = new KeySet(space, process);
      sets.put(space, set);
    }
    set.log.use(space);
    return set;
  }

  /** The borrowing's own, which from now on last at least until the transaction ends. */
  List<KeySet> ownSets() {
    expire();
    return sets.values().stream().filter(set -> !set.log.isEmpty()).toList();
  }

  /** Nothing expires from now until the transaction ends. */
  void begin() {
    expire();
    inTransaction = true;
  }

  boolean anyUnread() {
    for (KeySet set : sets.values()) {
      if (set.unread) {
        return true;
      }
    }
    return false;
  }

  /** The position of the last row that has come. */
  long received() {
    return received;
  }

  void received(long position) {
    received = position;
  }

  void skip(TableRow row, KeySet set, Object key) throws DatabaseError {
    KeyLog log = set.log;
    KeySpace space = log.space();
    set.linked |= row.table().linkedKeys().contains(space);
    log.add(log.hash(key), KeyState.SKIPPED, Key.of(row, space, key), row.position(), received);
    // No query can find the other spellings of a key that is not stored.
    if (set.linked && !space.exact()) {
      Key spelling = new Key(key, space.parts(key));
      log.add(spellingHash(log, key), KeyState.MEANT, spelling, row.position(), received);
    }
  }

  /** Notes a linked key of a row that equals the stored one. */
  void resent(TableRow row, KeySet set, long hash) throws DatabaseError {
    set.linked = true;
    set.log.add(hash, KeyState.RESENT, null, row.position(), received);
  }

  /** False only if nothing is known of the key, which is so for nearly every row. */
  boolean mayHold(KeySet set, long hash) {
    return set.inProcess || set.log.find(hash) >= 0 || ofRun.get(hash) != 0;
  }

  /** Gives a key that may have been skipped another state. */
  void lift(TableRow row, KeySet set, long hash, KeyState state) throws DatabaseError {
    if (holdsAny(set) && standing(set, hash) != Standing.FREE) {
      set.linked |= row.table().linkedKeys().contains(set.log.space());
      set.log.add(hash, state, null, row.position(), received);
    }
  }

  void rolledBackTo(long position) {
    sets.values().forEach(set -> set.rollBackTo(position));
  }

  void transactionEnded(boolean committed) {
    for (KeySet set : sets.values()) {
      if (!committed && outlivesRollback) {
        set.undoFreeing();
      } else if (!committed) {
        set.rollBackTo(0);
      }
      set.transactionEnded();
    }
    inTransaction = false;
    outlivesRollback = false;
  }

  boolean holdsAny(KeySet set) {
    return !set.log.isEmpty() || set.inProcess || set.unread || ofRun.get(set.log.seed()) != 0;
  }

  /** The borrowing's own word counts first. Once a key is free and committed, the others know. */
  private Standing standing(KeySet set, long hash) {
    long entry = set.log.find(hash);
    KeyState state = entry < 0 ? KeyState.FREE : set.log.stateAt(entry);
    boolean settled = state.holdsBack() || entry >= set.log.committedEnd();
    state = settled ? state : KeyState.of(ofRun.get(hash));
    if (state.holdsBack()) {
      return state == KeyState.SKIPPED ? Standing.SKIPPED : Standing.RESENT;
    }
    return !settled && set.inProcess && login != null && process.holds(set.log.space(), login, hash)
        ? Standing.SKIPPED_ELSEWHERE
        : Standing.FREE;
  }

  private void loading(KeySpace linked, LoginSource source) throws DatabaseError {
    KeySet set = set(linked);
    set.loading();
    set.inProcess = !alone && process.mayHold(linked) && process.holdsAny(linked, login(source));
  }

  private String login(LoginSource source) throws DatabaseError {
    login = source.key();
    return login;
  }

  private static long spellingHash(KeyLog log, Object key) {
    return Hashes.of(~log.seed(), KeyValues.folded(key));
  }

  private void expire() {
    if (!inTransaction) {
      for (KeySet set : sets.values()) {
        if ((set.unread || !set.log.isEmpty()) && set.expired()) {
          set.close();
        }
      }
    }
  }

  private void clear() {
    sets.values().forEach(KeySet::close);
    ofRun.close();
    run = null;
  }
}
