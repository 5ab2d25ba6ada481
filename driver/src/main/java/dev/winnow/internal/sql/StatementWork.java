package dev.winnow.internal.sql;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/**
 * What a text does to the database, as far as its tokens show. Names are in upper case, and have no
 * qualifiers.
 *
 * @param targets the tables whose rows it changes; {@link #UNKNOWN} for any that it does not show
 * @param dependentTargets those for which it does more than add rows of its own, or remove all
 * @param tables the targets as the text spells them, less those that it only empties
 * @param calls the functions that its queries call, less some that every database has
 * @param locks whether a query takes locks that last for the transaction
 */
public record StatementWork(
    Set<String> targets,
    Set<String> dependentTargets,
    Set<List<Identifier>> tables,
    Set<String> calls,
    boolean locks) {
  public static final String UNKNOWN = "";

  public static final StatementWork NONE =
      new StatementWork(Set.of(), Set.of(), Set.of(), Set.of(), false);

  /** A change of which nothing is known. */
  public static final StatementWork ANY_WRITE = write(List.of(), true);

  /** For rows that are sent as they are. An upsert may change a stored one. */
  public static StatementWork ofInsert(List<Identifier> table, boolean upsert) {
    return write(table, upsert);
  }

  static StatementWork write(List<Identifier> table, boolean dependent) {
    Set<String> name = Set.of(name(table));
    return new StatementWork(name, dependent ? name : Set.of(), Set.of(table), Set.of(), false);
  }

  static StatementWork emptying(List<Identifier> table) {
    return new StatementWork(Set.of(name(table)), Set.of(), Set.of(), Set.of(), false);
  }

  public static String name(List<Identifier> table) {
    return table.isEmpty() ? UNKNOWN : table.get(table.size() - 1).text().toUpperCase(Locale.ROOT);
  }

  /** For a text of several statements. */
  static StatementWork ofAll(List<StatementWork> parts) {
    return parts.size() == 1
        ? parts.get(0)
        : new StatementWork(
            union(parts, StatementWork::targets),
            union(parts, StatementWork::dependentTargets),
            union(parts, StatementWork::tables),
            union(parts, StatementWork::calls),
            parts.stream().anyMatch(StatementWork::locks));
  }

  private static <T> Set<T> union(
      List<StatementWork> parts, Function<StatementWork, Set<T>> names) {
    // Not Set.copyOf, which takes quadratic time over many names that are alike.
    Set<T> all = new HashSet<>(0);
    parts.forEach(part -> all.addAll(names.apply(part)));
    return Collections.unmodifiableSet(all);
  }
}
