package dev.winnow.internal.dialect;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What happens to a row on its way into one table, in this session.
 *
 * @param statementRows how many rows one INSERT should take; 1 where more could change the result
 * @param statementBytes how large one INSERT may be
 * @param copyTypes each column's type, where COPY means what INSERT does; else empty
 * @param maxSafeText how many characters are sure to fit a text column of no declared length
 * @param checks each CHECK's expression, by name
 * @param definition text that changes whenever the table's constraints or their force do
 * @param stamp null if only reading all this again shows that it still holds
 */
public record TableInsertTraits(
    Set<TableTrait> traits,
    int statementRows,
    int statementBytes,
    Map<String, String> copyTypes,
    int maxSafeText,
    Map<String, String> checks,
    String definition,
    @Nullable Stamp stamp) {
  /**
   * A scalar SQL expression without parameters, and its value as the traits were read. They hold
   * while it gives that value and the dialect {@link Dialect#confirmsStamp confirms it}.
   */
  public record Stamp(String expression, String value) {}

  /** Nothing is known, so no fast path may be taken. */
  public static final TableInsertTraits UNKNOWN = only(Set.of());

  /** Something that is known to be true of the table. */
  public enum TableTrait {
    /**
     * Only its listed constraints judge a row, nothing changes the row, and a query sees what they
     * see.
     */
    TRANSPARENT,
    /** Its text columns hold every character. */
    UNICODE,
    /** It stores an empty text as NULL. */
    EMPTY_TEXT_IS_NULL,
    /** It has insert triggers, which may fill its key. */
    TRIGGERS,
    /** A default or a check of its calls a function that is not built in. */
    CALLS_FUNCTIONS,
    /** The user is not shown its triggers, if it has any. */
    TRIGGERS_HIDDEN,
    /** The session would store a bad value changed, and fills a column that has no default. */
    LAX,
    /** The session has switched the checks of unique keys off. */
    KEYS_UNCHECKED,
    /** Its rows go to another table: it is a view, or a partition. */
    INDIRECT,
    /** The checks of its foreign keys are switched off, as they are while a dump is restored. */
    LINKS_UNCHECKED,
    /** It has partitions or heirs, which its errors may name. */
    HAS_PARTS,
    /** An insert that works may fail once it is made to return a column. */
    RETURNING_MAY_FAIL
  }

  /** Allows no fast path. */
  public static TableInsertTraits only(Set<TableTrait> traits) {
    return new TableInsertTraits(traits, 1, 0, Map.of(), 0, Map.of(), "", null);
  }

  public boolean has(TableTrait trait) {
    return traits.contains(trait);
  }
}
