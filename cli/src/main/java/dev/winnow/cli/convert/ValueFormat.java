package dev.winnow.cli.convert;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a column spells numbers and dates, as far as the user has said it.
 *
 * @param sign null if the values are to tell, as for {@code dates}
 */
public record ValueFormat(Conventions.@Nullable Clue sign, @Nullable DatePattern dates) {
  public static final ValueFormat NONE = new ValueFormat(null, null);

  /**
   * The same, overruled by {@code decimal-comma}, {@code decimal-point} or the pattern of a date.
   */
  public ValueFormat with(String format) {
    for (Conventions.Clue own :
        List.of(Conventions.Clue.DECIMAL_COMMA, Conventions.Clue.DECIMAL_POINT)) {
      if (own.word().equalsIgnoreCase(format)) {
        return new ValueFormat(own, dates);
      }
    }
    return new ValueFormat(sign, new DatePattern(format));
  }

  /** The part that bears on this field, as {@link #with} takes it; null if none does. */
  public @Nullable String spelledFor(Field field) {
    if (field.numeric()) {
      return sign == null ? null : sign.word();
    }
    return dates != null && field.dated() ? dates.pattern() : null;
  }
}
