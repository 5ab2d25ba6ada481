package dev.winnow.internal.write;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.KeyGenerator;
import dev.winnow.internal.dialect.KeyGenerator.Keys;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps true the one key that a statement reports, for clients that count up from it, one for each
 * row sent.
 *
 * <p>A statement that is written whole has such keys by itself, and costs nothing here. Before a
 * part of one is written, or when a row is skipped, a key is reserved for each of its rows, and the
 * rows state theirs. Where possible those are the keys that the failed try used up, so that the
 * table ends as if the skipped rows had been written and deleted.
 *
 * <p>Nobody can count through a statement in which some rows state a key. There each skipped row
 * just uses up one.
 */
public final class InsertIds {
  /** A table's next key at some earlier time. A table that is read anew may have been emptied. */
  private record Counter(Table table, @Nullable BigInteger next) {}

  private final Probes probes;
  private final Backend backend;
  private final KeyGenerator generator;
  private final DrawnKeys drawn;
  private final Map<TableId, Counter> counters = new HashMap<>();
  private @Nullable Statement statement;

  InsertIds(Probes probes, DrawnKeys drawn) {
    this.drawn = drawn;
    this.probes = probes;
    this.backend = probes.backend();
    this.generator = probes.dialect().keyGenerator();
  }

  /** The first key that was generated for these rows, or used up in its place; null if none was. */
  public static @Nullable Object firstGenerated(List<TableRow> rows) {
    for (TableRow row : rows) {
      Column identity = row.table().identity();
      Object key = identity == null ? null : row.learned().get(identity);
      if (identity != null && key != null) {
        int at = row.layout().position(identity);
        if (at < 0 || !(row.sent().value(at) instanceof Row.Expression)) {
          return key;
        }
      }
    }
    return null;
  }

  /** The running call; null unless it reports an insert id. */
  @Nullable Statement statement() {
    return statement;
  }

  void beginCall(List<TableRow> rows) throws DatabaseError {
    Column identity = rows.get(0).table().identity();
    statement =
        identity == null || rows.get(0).sent().source() != null
            ? null
            : new Statement(rows, identity);
    if (statement != null) {
      statement.readCounter();
    }
  }

  void forgetCall() {
    statement = null;
  }

  /** One call's rows. */
  final class Statement {
    private final List<TableRow> rows;
    private final Table table;
    private final Column identity;
    private boolean allGenerate;
    private boolean tried;
    private @Nullable DatabaseError failure;
    private @Nullable Keys keysOfTry;
    private boolean reserved;
    private boolean anySkipped;
    private @Nullable Boolean storesZero;

    private Statement(List<TableRow> rows, Column identity) {
      this.rows = rows;
      this.table = rows.get(0).table();
      this.identity = identity;
      this.allGenerate = rows.stream().allMatch(this::lacksKey);
    }

    /** Comes before some of the rows are written, and says whether they now state their keys. */
    boolean beforeWrite(List<TableRow> some) throws DatabaseError {
      if (rows.size() > 1 && (tried || !some.equals(rows))) {
        reserve();
      }
      return reserved && !lacksKey(some.get(0));
    }

    /** Notes what becomes of the keys of a write that carries the whole statement. */
    PreparedWrite watch(PreparedWrite write) {
      if (!allGenerate || reserved || tried) {
        return write;
      }
      tried = true;
      return new PreparedWrite() {
        @Override
        public boolean oneStatement() {
          return write.oneStatement();
        }

        @Override
        public List<WriteResult> write() throws DatabaseError {
          try {
            return noteKeys(write.write(), write.oneStatement());
          } catch (DatabaseError error) {
            failure = write.oneStatement() ? error : null;
            throw error;
          }
        }
      };
    }

    /** Gives a row that is not written now its key, unless it states one. */
    void skipped(TableRow row) throws DatabaseError {
      anySkipped = true;
      if (lacksKey(row)) {
        reserve();
      }
      if (lacksKey(row) && !statesZero(row)) {
        Object key = allGenerate ? null : drawn.one(row, identity);
        if (key == null) {
          throw refusal("Row " + row.position() + " must be left out");
        }
        row.learn(identity, key);
      }
    }

    /** Comes when every row has its outcome. */
    void finish() throws DatabaseError {
      if (reserved || anySkipped || (allGenerate && !tried && rows.size() > 1)) {
        if (allGenerate && rows.size() > 1 && !rows.get(0).sent().insert().upsert()) {
          requireCountable();
        }
        Object first = firstGenerated(rows);
        if (first != null) {
          probes.dialect().setLastKey(backend, first);
        }
      }
      BigInteger last = allGenerate ? key(rows.get(rows.size() - 1)) : null;
      if (last != null && (tried || reserved || rows.size() == 1)) {
        counters.put(table.id(), new Counter(table, last.add(BigInteger.ONE)));
      }
    }

    /** Children may name their parents by line number, so those must waste no key. */
    private void readCounter() throws DatabaseError {
      if (allGenerate && table.pointedTo() && counter() == null) {
        counters.put(table.id(), new Counter(table, generator.next(backend, table.facts())));
      }
    }

    private @Nullable Counter counter() {
      Counter counter = counters.get(table.id());
      return counter != null && counter.table().equals(table) ? counter : null;
    }

    /** An upsert goes row by row, so another session's keys may come between its own. */
    private List<WriteResult> noteKeys(List<WriteResult> results, boolean oneStatement)
        throws DatabaseError {
      BigInteger first = generated(results.get(0));
      if (first == null || results.stream().anyMatch(result -> generated(result) == null)) {
        return results;
      }
      BigInteger last = Objects.requireNonNull(generated(results.get(results.size() - 1)));
      long step = results.size() == 1 ? 1 : last.subtract(first).longValue() / (results.size() - 1);
      Keys keys = new Keys(first, step);
      if (!oneStatement
          && !(keys.at(results.size() - 1).equals(last)
              && (step == 1 || step == probes.dialect().identityStep(backend)))) {
        throw DatabaseError.unaligned();
      }
      keysOfTry = keys;
      return results;
    }

    private @Nullable BigInteger generated(WriteResult result) {
      return result.count() == 1 ? whole(result.generated().get(identity)) : null;
    }

    /** Gives each row its key, if that can be done. It is tried once. */
    private void reserve() throws DatabaseError {
      if (reserved || !allGenerate) {
        return;
      }
      for (TableRow row : rows) {
        if (lacksKey(row) && statesZero(row)) {
          allGenerate = false;
          return;
        }
      }
      reserved = true;
      Keys keys = rows.stream().allMatch(this::lacksKey) ? newKeys() : keysBeforeRestart();
      for (int i = 0; keys != null && i < rows.size(); i++) {
        if (lacksKey(rows.get(i))) {
          rows.get(i).learn(identity, DrawnKeys.narrow(keys.at(i)));
        }
      }
    }

    private @Nullable Keys newKeys() throws DatabaseError {
      KeyGenerator.Request request = DrawnKeys.request(rows, identity);
      Counter counter = counter();
      Keys keys = keysOfTry;
      if (failure != null && counter != null && counter.next() != null) {
        keys = generator.reclaim(backend, request, counter.next(), failure);
      }
      return keys != null ? keys : generator.draw(backend, request);
    }

    /**
     * A checkpoint has given some rows the keys that they had before. The others can have theirs
     * too, if no row holds them and the generator is past them.
     */
    private @Nullable Keys keysBeforeRestart() throws DatabaseError {
      long step = probes.dialect().identityStep(backend);
      List<Integer> open = new ArrayList<>();
      Keys keys = null;
      for (int i = 0; i < rows.size(); i++) {
        BigInteger key = key(rows.get(i));
        if (key == null) {
          open.add(i);
        } else if (keys == null) {
          keys = new Keys(new Keys(key, step).at(-i), step);
        }
      }
      if (keys == null || open.isEmpty()) {
        return keys;
      }
      BigInteger from = keys.at(open.get(0));
      BigInteger to = keys.at(rows.size() - 1);
      List<TableRow> rest = rows.subList(open.get(0), rows.size());
      Keys fresh = generator.draw(backend, DrawnKeys.request(rest, identity));
      if (fresh == null || !(fresh.first().equals(from) || fresh.first().compareTo(to) > 0)) {
        return null;
      }
      Set<BigInteger> held = new HashSet<>();
      for (var stored : drawn.storedBetween(table, identity, from, to)) {
        held.add(whole(stored.get(0)));
      }
      return open.stream().map(keys::at).anyMatch(held::contains) ? null : keys;
    }

    private void requireCountable() throws DatabaseError {
      BigInteger first = key(rows.get(0));
      long step = probes.dialect().identityStep(backend);
      for (int i = 0; i < rows.size(); i++) {
        if (first == null || !new Keys(first, step).at(i).equals(key(rows.get(i)))) {
          throw refusal("Row " + rows.get(i).position() + " is not written with those before it");
        }
      }
    }

    private DatabaseError refusal(String event) {
      return DatabaseError.refused(
          "%s, and Winnow cannot reserve the keys of %s that the client would count up from the insert id. Send %s with each row, or mend the row."
              .formatted(event, table.id().name(), identity.name()));
    }

    private boolean lacksKey(TableRow row) {
      return DrawnKeys.asksFor(row, identity, probes.dialect());
    }

    private boolean statesZero(TableRow row) throws DatabaseError {
      Object value = row.value(identity);
      if (value == null || value instanceof Row.Keyword) {
        return false;
      }
      if (storesZero == null) {
        storesZero = generator.storesZero(backend);
      }
      return storesZero;
    }

    private @Nullable BigInteger key(TableRow row) {
      return whole(row.learned().get(identity));
    }
  }

  private static @Nullable BigInteger whole(@Nullable Object key) {
    if (key instanceof BigInteger whole) {
      return whole;
    }
    return key instanceof Number number ? BigInteger.valueOf(number.longValue()) : null;
  }
}
