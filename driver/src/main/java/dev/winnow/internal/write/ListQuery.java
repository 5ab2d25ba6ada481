package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Answers a batch's {@link KeyLookup}s by ranges and lists. On MySQL they are one union, in which
 * the keys at fault are also read under the locks that their inserts would take.
 */
final class ListQuery {
  // H2 compares each row that it finds with the whole list.
  private static final int MAX_IN_CHEAP_LIST = 48;
  private static final int MAX_PARENTS_LOCKED = 64;
  private static final int MAX_KEYS_IN_UNION = 4_000;
  private static final int MAX_CHARACTERS_IN_UNION = 200_000;

  /**
   * One SELECT of a lookup's keys.
   *
   * @param size its share of the most that one union takes
   */
  private record Branch(int lookup, Sql condition, Lock lock, double size) {}

  private enum Lock {
    NONE,
    /** The rows that it finds, so that no gap is locked. */
    FOUND,
    /** Its one key, whether or not that is stored. */
    SOUGHT
  }

  private final Probes probes;
  private final Dialect dialect;
  private final KeyQuery keys;
  private final List<KeyLookup> lookups;
  private final boolean united;
  private final List<Set<Object>> stored = new ArrayList<>();
  private final List<Predicate<Object>> locked = new ArrayList<>();
  private final List<Branch> branches = new ArrayList<>();
  private @Nullable String stamp;

  /**
   * Sends nothing to the database.
   *
   * @param confirms whether the answers may decide on rows, and so are worth locks
   */
  ListQuery(Probes probes, KeyQuery keys, List<KeyLookup> lookups, boolean confirms) {
    this.probes = probes;
    this.dialect = probes.dialect();
    this.keys = keys;
    this.lookups = lookups;
    this.united = dialect.has(Trait.SHARE_LOCK_SEES_LATEST);
    for (KeyLookup lookup : lookups) {
      locked.add(addBranches(stored.size(), united && confirms && lookup.enforced()));
      stored.add(new HashSet<>());
    }
  }

  /**
   * Answers all lookups, or none if the query is refused.
   *
   * @return whether the stamp holds; null if none was given, or it has not come
   */
  @Nullable Boolean run(KeyValues values, TableInsertTraits.@Nullable Stamp read)
      throws DatabaseError {
    String stampExpression = read == null ? null : read.expression();
    int from = 0;
    while (from < branches.size()) {
      int to = from + 1;
      for (double size = branches.get(from).size();
          united && to < branches.size() && size + branches.get(to).size() <= 1;
          to++) {
        size += branches.get(to).size();
      }
      if (!read(branches.subList(from, to), values, united && from == 0 ? stampExpression : null)) {
        return null;
      }
      from = to;
    }
    for (int i = 0; i < lookups.size(); i++) {
      lookups.get(i).sawStored(stored.get(i), locked.get(i));
    }
    return (read == null || stamp == null) ? null : read.value().equals(stamp);
  }

  /** Gives the keys that they read under a lock. */
  private Predicate<Object> addBranches(int index, boolean locks) {
    KeyLookup lookup = lookups.get(index);
    KeySpace space = lookup.space();
    Lock lock = locks && !lookup.ofParents() ? Lock.FOUND : Lock.NONE;
    KeyLookup.Range range = lookup.range();
    if (range != null) {
      String name = dialect.quote(space.names().get(0));
      Sql between =
          Sql.of(name + " BETWEEN ").parameter(range.from()).text(" AND ").parameter(range.to());
      List<Long> spared = lock == Lock.FOUND ? range.gaps() : List.of();
      if (!spared.isEmpty()) {
        between.text(" AND " + name + " NOT IN ").list(spared);
      }
      branches.add(new Branch(index, between, lock, (double) spared.size() / MAX_KEYS_IN_UNION));
    }
    List<SoughtKey> outliers = lookup.outliers();
    if (locks && lookup.ofParents() && outliers.size() <= MAX_PARENTS_LOCKED) {
      Set<Object> sought = new HashSet<>();
      for (SoughtKey key : outliers) {
        Sql condition = new Sql();
        keys.condition(condition, space, key);
        branches.add(new Branch(index, condition, Lock.SOUGHT, size(List.of(key))));
        sought.add(key.key());
      }
      return sought::contains;
    }
    int most = KeyQuery.maxInList(space);
    for (List<SoughtKey> some :
        Sql.slices(
            outliers, dialect.has(Trait.CHEAP_CALLS) ? Math.min(most, MAX_IN_CHEAP_LIST) : most)) {
      branches.add(new Branch(index, keys.among(new Sql(), space, some), lock, size(some)));
    }
    return key -> lock == Lock.FOUND;
  }

  private static double size(List<SoughtKey> some) {
    long characters = 0;
    for (SoughtKey sought : some) {
      characters += sought.key() instanceof Long ? 0 : KeyValues.spell(sought.key()).length();
    }
    return Math.max(
        (double) some.size() / MAX_KEYS_IN_UNION, (double) characters / MAX_CHARACTERS_IN_UNION);
  }

  /** A row is its lookup's index, whether it is still there, and columns for each lookup. */
  private boolean read(List<Branch> some, KeyValues values, @Nullable String stampExpression)
      throws DatabaseError {
    int first = some.get(0).lookup();
    int[] starts = new int[some.get(some.size() - 1).lookup() - first + 2];
    for (int i = 1; i < starts.length; i++) {
      starts[i] = starts[i - 1] + lookups.get(first + i - 1).space().columns().size();
    }
    int width = starts[starts.length - 1] + (stampExpression == null ? 0 : 1);

    Sql query = new Sql();
    for (Branch branch : some) {
      query.text(query.parts().isEmpty() ? "" : " UNION ALL ");
      select(query, branch, starts[branch.lookup() - first], width);
    }
    if (stampExpression != null) {
      query.text(
          " UNION ALL (SELECT -1, 1" + ", NULL".repeat(width - 1) + ", " + stampExpression + ")");
    }
    List<List<@Nullable Object>> answer = probes.optional(() -> probes.backend().select(query));
    if (answer == null) {
      return false;
    }
    for (List<@Nullable Object> row : answer) {
      int index = ((Number) Objects.requireNonNull(row.get(0))).intValue();
      if (index < 0) {
        stamp = row.get(1 + width) instanceof String text ? text : null;
      } else if (row.get(1) != null) {
        List<@Nullable Object> parts = row.subList(2 + starts[index - first], row.size());
        stored.get(index).add(KeyQuery.normal(lookups.get(index).space(), parts, values));
      }
    }
    return true;
  }

  private void select(Sql query, Branch branch, int start, int width) {
    KeySpace space = lookups.get(branch.lookup()).space();
    String table = dialect.quote(space.table());
    String stillThere = "1";
    if (branch.lock() == Lock.FOUND) {
      StringJoiner same = new StringJoiner(" AND ");
      for (String name : space.names()) {
        same.add("winnow_latest." + dialect.quote(name) + " = winnow_seen." + dialect.quote(name));
      }
      stillThere = "(SELECT 1 FROM " + table + " winnow_latest WHERE " + same + KeyQuery.LOCK + ")";
      table += " winnow_seen";
    }
    query.text(united ? "(SELECT " : "SELECT ").text(branch.lookup() + ", " + stillThere);
    query.text(", NULL".repeat(start) + ", " + keys.columns(space));
    query.text(", NULL".repeat(width - start - space.columns().size()));
    query.text(" FROM " + table + " WHERE ").add(branch.condition());
    query.text(branch.lock() == Lock.SOUGHT ? KeyQuery.LOCK : "").text(united ? ")" : "");
  }
}
