package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the stored rows that have given keys, comparing as the database compares. */
public final class KeyQuery {
  static final String LOCK = " LOCK IN SHARE MODE";

  // MariaDB makes a slow subquery of a list of 1,000. SQLite allows 500 unions.
  private static final int MAX_IN_LIST = 512;
  private static final int MAX_TERMS = 100;

  private enum Matching {
    /** In lists, and then key by key where a collation may equate spellings. */
    LISTS,
    /** A planner may answer a list by a scan, which under locks would lock the whole table. */
    KEY_BY_KEY
  }

  private final Probes probes;
  private final Dialect dialect;

  private final String lock;
  private final Matching matching;
  // Takes no locks, where this one does. A lock on a missing key blocks others' inserts.
  private final @Nullable KeyQuery unlocked;

  public KeyQuery(Probes probes) {
    this(probes, probes.dialect().has(Trait.SHARE_LOCK_SEES_LATEST), Matching.LISTS);
  }

  private KeyQuery(Probes probes, boolean locks, Matching matching) {
    this.matching = matching;
    this.probes = probes;
    this.dialect = probes.dialect();
    this.lock = locks ? LOCK : "";
    this.unlocked = locks ? new KeyQuery(probes, false, Matching.LISTS) : null;
  }

  /** The same, but locking only what a foreign key would. It needs an index on the keys. */
  public KeyQuery narrow() {
    return unlocked == null ? this : new KeyQuery(probes, true, Matching.KEY_BY_KEY);
  }

  /** The keys that are stored, read without locks, and so perhaps as of an earlier moment. */
  @Nullable Set<Object> storedUnlocked(KeySpace space, List<SoughtKey> keys) throws DatabaseError {
    Map<Object, List<Object>> found =
        (unlocked == null ? this : unlocked).findIfAllowed(space, keys);
    return found == null ? null : found.keySet();
  }

  /** Keys that are sure to be stored; null if the user may not read the table. */
  @Nullable Set<Object> present(KeySpace space, List<SoughtKey> keys) throws DatabaseError {
    return confirmed(space, keys, List.of(), true);
  }

  /** Keys that are sure not to be stored; null if the user may not read the table. */
  @Nullable Set<Object> absent(KeySpace space, List<SoughtKey> keys) throws DatabaseError {
    return confirmed(space, keys, List.of(), false);
  }

  /**
   * Those of the keys that are sure to be stored, or sure not to be. It locks only what a refused
   * insert would.
   *
   * @param likely keys for which a read without locks has just said so
   */
  @Nullable Set<Object> confirmed(
      KeySpace space, List<SoughtKey> unseen, List<SoughtKey> likely, boolean stored)
      throws DatabaseError {
    Set<Object> seen = space.filtered() ? null : storedUnlocked(space, unseen);
    if (seen == null) {
      return null;
    }
    List<SoughtKey> left = new ArrayList<>(likely);
    unseen.stream().filter(sought -> seen.contains(sought.key()) == stored).forEach(left::add);
    if (unlocked != null) {
      Map<Object, List<Object>> found =
          new KeyQuery(probes, true, Matching.KEY_BY_KEY).findIfAllowed(space, left);
      if (found == null) {
        return null;
      }
      left.removeIf(sought -> found.containsKey(sought.key()) != stored);
    }
    return left.stream().map(SoughtKey::key).collect(Collectors.toSet());
  }

  /**
   * Looks keys up. A failure is fatal, unless a value causes it.
   *
   * @return for each key that was found, the stored keys that equal it, one for each row
   */
  public Map<Object, List<Object>> find(KeySpace space, List<SoughtKey> keys) throws DatabaseError {
    Map<Object, SoughtKey> distinct = new LinkedHashMap<>();
    for (SoughtKey sought : keys) {
      if (fits(space, sought)) {
        distinct.putIfAbsent(sought.key(), sought);
      }
    }
    List<SoughtKey> all = new ArrayList<>(distinct.values());
    Map<Object, List<Object>> found = new HashMap<>();
    int size = matching == Matching.KEY_BY_KEY ? MAX_TERMS : maxInList(space);
    for (List<SoughtKey> some : Sql.slices(all, size)) {
      findOrSplit(space, some, found);
    }
    return found;
  }

  /** As {@link #find}, but null where the user may not read the table. */
  public @Nullable Map<Object, List<Object>> findIfAllowed(KeySpace space, List<SoughtKey> keys)
      throws DatabaseError {
    try {
      return find(space, keys);
    } catch (DatabaseError error) {
      if (probes.unanswerable(error)) {
        return null;
      }
      throw error;
    }
  }

  /** Whether the columns' collations take two keys as equal, though no row has either. */
  public boolean equal(KeySpace space, Object one, Object other) throws DatabaseError {
    if (!dialect.has(Trait.SELECT_WITHOUT_FROM)) {
      return false;
    }
    Sql union =
        Sql.of("SELECT " + columns(space) + " FROM " + dialect.quote(space.table()) + " WHERE 1=0");
    for (Object key : List.of(one, other)) {
      String separator = " UNION SELECT ";
      for (Object part : space.parts(key)) {
        union.text(separator).parameter(part);
        separator = ", ";
      }
    }
    return probes.selectIfPossible(union).size() == 1;
  }

  /** How many keys {@link #among} takes. */
  static int maxInList(KeySpace space) {
    return space.columns().size() == 1 ? MAX_IN_LIST : MAX_TERMS;
  }

  /** Whether the columns could hold this key at all. */
  static boolean fits(KeySpace space, SoughtKey sought) {
    for (int i = 0; i < space.columns().size(); i++) {
      if (!sought.fits(i, space.columns().get(i))) {
        return false;
      }
    }
    return true;
  }

  private void findOrSplit(KeySpace space, List<SoughtKey> keys, Map<Object, List<Object>> found)
      throws DatabaseError {
    DatabaseError[] failure = new DatabaseError[1];
    Map<Object, List<Object>> matches =
        probes.attempt(
            () ->
                matching == Matching.KEY_BY_KEY && keys.size() > 1
                    ? matchEach(space, keys)
                    : match(space, keys),
            error -> {
              failure[0] = error;
              return probes.unanswerable(error);
            });
    if (matches != null) {
      found.putAll(matches);
    } else if (!probes.badKey(space, failure[0])) {
      throw failure[0];
    } else if (keys.size() > 1) {
      findOrSplit(space, keys.subList(0, keys.size() / 2), found);
      findOrSplit(space, keys.subList(keys.size() / 2, keys.size()), found);
    }
  }

  private Map<Object, List<Object>> match(KeySpace space, List<SoughtKey> keys)
      throws DatabaseError {
    List<Object> stored = storedAmong(space, keys);
    Map<Object, List<Object>> matches = new HashMap<>();
    if (keys.size() == 1 && !stored.isEmpty()) {
      matches.put(keys.get(0).key(), stored);
      return matches;
    }
    for (Object key : stored) {
      matches.computeIfAbsent(key, same -> new ArrayList<>(1)).add(key);
    }
    if (space.exact() || stored.isEmpty()) {
      return matches;
    }
    // A collation may equate spellings, so what is unclear is put to the database key by key.
    Map<Object, Integer> spellings = new HashMap<>();
    matches.keySet().forEach(key -> spellings.merge(KeyValues.folded(key), 1, Integer::sum));
    List<SoughtKey> unclear =
        keys.stream()
            .filter(
                sought ->
                    !matches.containsKey(sought.key())
                        || spellings.getOrDefault(KeyValues.folded(sought.key()), 0) > 1)
            .toList();
    if (!unclear.isEmpty()
        && (unclear.size() == keys.size() || !storedAmong(space, unclear).isEmpty())) {
      for (List<SoughtKey> some : Sql.slices(unclear, MAX_TERMS)) {
        matches.putAll(matchEach(space, some));
      }
    }
    return matches;
  }

  private List<Object> storedAmong(KeySpace space, List<SoughtKey> keys) throws DatabaseError {
    Sql query =
        Sql.of("SELECT " + columns(space) + " FROM " + dialect.quote(space.table()) + " WHERE ");
    List<Object> stored = new ArrayList<>();
    for (List<@Nullable Object> values :
        probes.backend().select(among(query, space, keys).text(lock))) {
      stored.add(normal(space, values, keys.get(0).row().layout().keyValues()));
    }
    return stored;
  }

  /** Adds the terms that single out the rows with any of these keys. */
  Sql among(Sql query, KeySpace space, List<SoughtKey> keys) {
    for (int i = 0; i < space.columns().size(); i++) {
      Column column = space.columns().get(i);
      query.text((i == 0 ? "" : " AND ") + dialect.quote(column.name()));
      String separator = " IN (";
      for (int item = 0; item < Sql.paddedSize(keys.size()); item++) {
        query.text(separator).add(keys.get(Math.min(item, keys.size() - 1)).part(i, column));
        separator = ",";
      }
      query.text(")");
    }
    // The lists above let every planner use the index; these terms drop their cross products.
    if (space.columns().size() > 1 && keys.size() > 1) {
      String separator = " AND (";
      for (SoughtKey sought : keys) {
        condition(query.text(separator), space, sought);
        separator = " OR ";
      }
      query.text(")");
    }
    return query;
  }

  private Map<Object, List<Object>> matchEach(KeySpace space, List<SoughtKey> keys)
      throws DatabaseError {
    Sql query = new Sql();
    boolean bracketed = !lock.isEmpty();
    for (int i = 0; i < keys.size(); i++) {
      query.text(i == 0 ? "" : " UNION ALL ").text(bracketed ? "(" : "");
      query.text(
          "SELECT "
              + columns(space)
              + ", "
              + i
              + " FROM "
              + dialect.quote(space.table())
              + " WHERE ");
      condition(query, space, keys.get(i));
      query.text(bracketed ? lock + ")" : "");
    }
    Map<Object, List<Object>> matches = new HashMap<>();
    for (List<@Nullable Object> values : probes.backend().select(query)) {
      SoughtKey sought = keys.get(Integer.parseInt(String.valueOf(values.get(values.size() - 1))));
      matches
          .computeIfAbsent(sought.key(), key -> new ArrayList<>(1))
          .add(normal(space, values, sought.row().layout().keyValues()));
    }
    return matches;
  }

  /** Adds the terms that single out the rows with this key. */
  void condition(Sql query, KeySpace space, SoughtKey sought) {
    for (int i = 0; i < space.columns().size(); i++) {
      Column column = space.columns().get(i);
      query
          .text((i == 0 ? "" : " AND ") + dialect.quote(column.name()) + "=")
          .add(sought.part(i, column));
    }
  }

  /** The key that the first of these stored values make. */
  static Object normal(KeySpace space, List<@Nullable Object> values, KeyValues keyValues) {
    List<Object> parts = new ArrayList<>();
    for (int i = 0; i < space.columns().size(); i++) {
      Object value = Objects.requireNonNullElse(values.get(i), "");
      parts.add(keyValues.normal(value, space.columns().get(i)));
    }
    return parts.size() == 1 ? parts.get(0) : parts;
  }

  String columns(KeySpace space) {
    return space.names().stream().map(dialect::quote).collect(Collectors.joining(", "));
  }
}
