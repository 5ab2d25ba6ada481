package dev.winnow.cli.loader;

import dev.winnow.cli.convert.Field;
import dev.winnow.internal.backend.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns that some rows of a table give. Rows of one shape share an INSERT. */
public final class RowShape {
  private final TargetTable target;
  private final List<Field> fields;
  private final Map<String, Integer> positions = new HashMap<>();
  private final int[] selfFilling;

  RowShape(TargetTable target, List<Field> fields) {
    this.target = target;
    this.fields = fields;
    fields.forEach(field -> positions.put(field.name(), positions.size()));
    this.selfFilling =
        IntStream.range(0, fields.size())
            .filter(i -> target.generates(fields.get(i).column()))
            .toArray();
  }

  public TargetTable target() {
    return target;
  }

  public List<Field> fields() {
    return fields;
  }

  /** -1 if the rows leave the column out. */
  public int position(Column column) {
    return positions.getOrDefault(column.name(), -1);
  }

  /** The same without keys that are NULL in these values, so that the database generates them. */
  public RowShape generatingKeys(@Nullable Object[] values) {
    List<Field> kept = null;
    for (int i = selfFilling.length - 1; i >= 0; i--) {
      if (values[selfFilling[i]] == null) {
        kept = kept == null ? new ArrayList<>(fields) : kept;
        kept.remove(selfFilling[i]);
      }
    }
    return kept == null ? this : target.shape(kept);
  }
}
