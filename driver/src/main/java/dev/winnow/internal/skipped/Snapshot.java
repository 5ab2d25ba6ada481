package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.store.Hashes;
import dev.winnow.internal.store.LongArray;
import dev.winnow.internal.write.RowQuery;
import dev.winnow.internal.write.RowQuery.Rows;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has locked and read of the rows that have, or point to, the skipped keys of
 * one kind: a digest for each key and table. Keys are read in chunks, which stay the same, so that
 * a second reading gives each key the same rows.
 */
final class Snapshot implements AutoCloseable {
  private static final long MAX_ROWS_AT_ONCE = 20_000;

  /**
   * Keys that are read together.
   *
   * @param logStart how far the log had been taken up before
   * @param received the position of the last row that had come
   */
  private record Chunk(long from, long to, long logStart, long received) {}

  /** One table's digests, in the order of the keys, and when each chunk of them was read. */
  private record Reading(LongArray digests, List<Long> received) {}

  private final KeySet set;
  private final KeyLog log;
  private final Rows holders;
  private final RowQuery query;
  private final LongArray entries = new LongArray();
  private final List<Chunk> chunks = new ArrayList<>();
  private final Map<Rows, Reading> readings = new LinkedHashMap<>();
  private long logEnd;

  Snapshot(KeySet set, RowQuery query) {
    this.set = set;
    this.log = set.log;
    this.holders = Rows.having(log.space());
    this.query = query;
  }

  /**
   * Reads what has not been read yet.
   *
   * @param source the rows that have the keys, or children of those
   */
  void extend(Rows source, long received) throws DatabaseError {
    takeUpKeys(received);
    Reading reading =
        readings.computeIfAbsent(source, same -> new Reading(new LongArray(), new ArrayList<>()));
    for (Chunk chunk : chunks.subList(reading.received().size(), chunks.size())) {
      long[] digests = read(source, chunk);
      reading.digests().reserve(chunk.to());
      for (long digest : digests) {
        reading.digests().add(digest);
      }
      reading.received().add(received);
    }
  }

  /** Fails if a row has changed, come or gone. */
  void verify() throws DatabaseError {
    for (Map.Entry<Rows, Reading> each : readings.entrySet()) {
      Reading reading = each.getValue();
      for (Chunk chunk : chunks.subList(0, reading.received().size())) {
        long[] now = read(each.getKey(), chunk);
        for (int i = 0; i < now.length; i++) {
          long entry = entries.get(chunk.from() + i);
          long before = reading.digests().get(chunk.from() + i);
          if (now[i] != before && !excused(each.getKey(), entry, before)) {
            throw changed(each.getKey(), entry);
          }
        }
      }
    }
  }

  /** Whether it has read rows of this table that point to a holder by another of its keys. */
  boolean readsChildrenIn(TableId table) {
    return readings.keySet().stream()
        .map(Rows::children)
        .anyMatch(link -> link != null && link.child().table().equals(table));
  }

  /** Notes which keys are held, for later transactions. This one has committed. */
  void keepHeld() {
    Reading read = readings.get(holders);
    if (read == null || read.digests().size() < entries.size()) {
      return;
    }
    LongArray held = new LongArray();
    try {
      for (long i = 0; i < entries.size(); i++) {
        long at = i;
        if (readings.values().stream()
            .map(Reading::digests)
            .anyMatch(each -> at < each.size() && each.get(at) != 0)) {
          held.add(entries.get(i));
        }
      }
      set.held.replace(held, logEnd);
    } catch (DatabaseError lookedForAgain) {
      held.close();
    }
  }

  /** Forgets what was read after rows from this position on had come. */
  void rollBackTo(long position) {
    while (!chunks.isEmpty() && chunks.get(chunks.size() - 1).received() >= position) {
      Chunk last = chunks.remove(chunks.size() - 1);
      entries.truncate(last.from());
      logEnd = last.logStart();
    }
    for (Reading reading : readings.values()) {
      reading.received().removeIf(received -> received >= position);
      int kept = reading.received().size();
      reading.digests().truncate(kept == 0 ? 0 : chunks.get(kept - 1).to());
    }
  }

  @Override
  public void close() {
    entries.close();
    readings.values().forEach(reading -> reading.digests().close());
  }

  private void takeUpKeys(long received) throws DatabaseError {
    long from = entries.size();
    long logStart = logEnd;
    try {
      if (chunks.isEmpty() && !set.held.affordsAll(log)) {
        if (!set.held.affordsHeld(log)) {
          throw tooCostly();
        }
        for (long i = 0; i < set.held.entries().size(); i++) {
          takeUp(set.held.entries().get(i));
        }
        logEnd = set.held.lookedEnd();
      }
      for (; logEnd < log.end(); logEnd = log.after(logEnd)) {
        takeUp(logEnd);
      }
    } finally {
      int most = RowQuery.maxKeys(log.space());
      for (long at = from; at < entries.size() || (at == from && logEnd > logStart); at += most) {
        chunks.add(new Chunk(at, Math.min(entries.size(), at + most), logStart, received));
      }
    }
  }

  private void takeUp(long entry) throws DatabaseError {
    long first = log.stateAt(entry) == KeyState.SKIPPED ? log.find(log.hashAt(entry)) : -1;
    if (first >= 0 && log.stateAt(first) == KeyState.SKIPPED) {
      entries.add(first);
    }
  }

  /** A key that was lifted since excuses all but the loss or change of the row that had it. */
  private boolean excused(Rows source, long entry, long before) {
    long hash = log.hashAt(entry);
    return log.find(hash) != entry
        && (before == 0 || !source.equals(holders) || log.stateOf(hash) == KeyState.MEANT);
  }

  private long[] read(Rows source, Chunk chunk) throws DatabaseError {
    List<Key> keys = new ArrayList<>();
    for (long at = chunk.from(); at < chunk.to(); at++) {
      keys.add(log.keyAt(entries.get(at)));
    }
    long[] digests = new long[keys.size()];
    if (!keys.isEmpty()) {
      read(source, keys, 0, digests);
    }
    return digests;
  }

  private void read(Rows source, List<Key> keys, int first, long[] digests) throws DatabaseError {
    List<List<?>> values = keys.stream().<List<?>>map(Key::values).toList();
    // Any number of rows may point to a key, and all that are read lie in memory.
    long count = source.equals(holders) ? 1 : query.count(source, values);
    if (count > MAX_ROWS_AT_ONCE && keys.size() == 1) {
      throw cannotCheck(source, "more than " + MAX_ROWS_AT_ONCE + " of them point to one such key");
    }
    if (count > MAX_ROWS_AT_ONCE) {
      int half = keys.size() / 2;
      read(source, keys.subList(0, half), first, digests);
      read(source, keys.subList(half, keys.size()), first + half, digests);
      return;
    }
    List<List<@Nullable Object>> rows = count == 0 ? List.of() : query.locked(source, values);
    if (rows == null) {
      throw cannotCheck(source, "this user may not read them, or the session holds LOCK TABLES");
    }
    Map<String, Integer> places = new HashMap<>();
    for (int i = 0; !rows.isEmpty() && i < keys.size(); i++) {
      places.putIfAbsent(spelling(keys.get(i).values()), i);
      places.putIfAbsent(loosely(keys.get(i).values()), i);
    }
    for (List<@Nullable Object> row : rows) {
      List<@Nullable Object> key = row.subList(0, source.by().names().size());
      // A row whose key is spelled in yet another way counts with the first, both times.
      int place = places.getOrDefault(spelling(key), places.getOrDefault(loosely(key), 0));
      digests[first + place] += Hashes.of(1, row);
    }
  }

  private static String spelling(List<?> key) {
    return key.stream().map(Snapshot::spell).collect(Collectors.joining("\0"));
  }

  private static String spell(@Nullable Object part) {
    if (part instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    }
    return part instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(part);
  }

  private static String loosely(List<?> key) {
    return "\0" + spelling(key.stream().map(part -> KeyValues.folded(spell(part))).toList());
  }

  private DatabaseError changed(Rows source, long entry) {
    String event =
        "Winnow left out a row for %s, row %d of this load, and a later write changed a row of %s that %s its key (%s)"
            .formatted(
                log.space().table().name(),
                log.positionAt(entry),
                source.table().name(),
                source.equals(holders)
                    ? "has"
                    : source.children() == null ? "points to" : "belongs to the row with",
                String.join(", ", log.space().names()));
    String remedy = "Write only to rows that were stored, or set dependentWrites=allow";
    return DatabaseError.refused(
            event
                + ". That cannot be the row that was meant, so Winnow rolled the transaction back. "
                + remedy
                + ".")
        .withParts(event, remedy)
        .losingTransaction();
  }

  private DatabaseError cannotCheck(Rows source, String why) {
    return DatabaseError.refused(
        "Winnow left out rows for %s, first row %d of this load, and cannot check that this write spares the rows of %s with their keys: %s. Send the write through another connection, or set dependentWrites=allow."
            .formatted(log.space().table().name(), log.positionAt(0), source.table().name(), why));
  }

  private DatabaseError tooCostly() {
    return DatabaseError.refused(
        "Winnow left out %d rows for %s whose keys stored rows have, first row %d of this load. It must read those again in each transaction that writes there, and such transactions are too many. Send the writes in one transaction, or set dependentWrites=allow."
            .formatted(
                set.held.entries().size(),
                log.space().table().name(),
                log.positionAt(set.held.entries().get(0))));
  }
}
