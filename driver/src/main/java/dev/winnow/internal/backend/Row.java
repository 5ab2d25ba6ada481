package dev.winnow.internal.backend;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row that the application sent. It is opaque apart from the values that are asked for. */
public interface Row {
  /** What {@link #value} gives for the keyword DEFAULT. */
  enum Keyword {
    DEFAULT
  }

  /** What {@link #value} gives where only the database knows the value. */
  record Expression(String sql, List<@Nullable Object> parameters) {}

  /**
   * A value with what its class does not tell of how it was bound.
   *
   * @param type its name in a reject record; null for that of its class
   * @param manner what follows the name there; often empty
   */
  record Typed(Object value, @Nullable String type, String manner) {}

  /**
   * Values that take the place of a row's own.
   *
   * @param replaced by position in the row
   * @param added by quoted column, for columns that the row leaves out
   * @param implied the quoted columns of the row's own values
   * @param overriding whether one of them is an identity column that is always generated
   */
  record Pins(
      Map<Integer, @Nullable Object> replaced,
      Map<String, @Nullable Object> added,
      List<String> implied,
      boolean overriding) {}

  InsertShape insert();

  /** How many values the row has. */
  int width();

  /**
   * A value: null, a {@link Keyword}, an {@link Expression}, a {@link LargeValue}, or a plain Java
   * value, with dates and times as {@code java.time} values.
   */
  @Nullable Object value(int position);

  /**
   * A value as a reject stores it: as {@link #value} gives it, or with a part that is {@link
   * Typed}.
   */
  default @Nullable Object recorded(int position) {
    return value(position);
  }

  /** What its statement says to do with a duplicate; null if nothing. Only for a reject. */
  default @Nullable Upsert upsertRule() {
    return null;
  }

  /** What its source says to do with a stored row that has its key; null if nothing. */
  default RowSource.@Nullable Update update() {
    RowSource source = source();
    return source == null ? null : source.feed().update();
  }

  /** Whether it may mean a stored row, by its statement or by its source. */
  default boolean upsert() {
    return insert().upsert() || update() != null;
  }

  /** Where it was read; null unless it comes from a file. */
  @Nullable RowSource source();

  /** Whether any value is an {@link Expression}. */
  boolean computed();

  /** Whether every value reaches the database as {@link #value} gives it, with no conversion. */
  boolean verbatim();

  /** Whether the value is spelled out in the statement's text. */
  boolean constant(int position);

  /** Whether the application wrote both rows in one SQL statement. */
  boolean sameStatement(Row other);

  /** Whether its statement has other rows too. */
  boolean oneOfSeveral();

  /** The same row with some values fixed. */
  Row with(Pins pins);

  /** About how many bytes of memory the row holds. */
  int weight();
}
