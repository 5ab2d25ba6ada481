package dev.winnow.internal.reject;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.ledger.Entry;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A rejected row's values by column. Listeners see plain ones; the record also has how they were
 * bound.
 */
public final class RowValues extends AbstractMap<String, @Nullable Object> {
  private final Map<String, @Nullable Object> plain = new LinkedHashMap<>();
  // The same map, for as long as no value differs.
  private Map<String, @Nullable Object> recorded = plain;

  /** Adds one of a row's values, unless it is DEFAULT. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  public void add(String column, Row row, int position) {
    Object value = row.value(position);
    if (!(value instanceof Row.Keyword)) {
      Object stored = row.recorded(position);
      recorded = stored != value && recorded == plain ? new LinkedHashMap<>(plain) : recorded;
      plain.put(column, value);
      if (recorded != plain) {
        recorded.put(column, stored);
      }
    }
  }

  public boolean anyMoment() {
    for (Object value : recorded.values()) {
      if (JsonValues.isMoment(value)) {
        return true;
      }
    }
    return false;
  }

  /** The form of these values that is stored. */
  static Map<String, @Nullable Object> recorded(Map<String, @Nullable Object> values) {
    return values instanceof RowValues row ? row.recorded : values;
  }

  @Override
  public Set<Entry<String, @Nullable Object>> entrySet() {
    return Collections.unmodifiableMap(plain).entrySet();
  }
}
