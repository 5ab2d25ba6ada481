package dev.winnow.proxy.postgres.copy.format;

import dev.winnow.internal.backend.Row;
import org.jspecify.annotations.Nullable;

/** Finds and reads the fields of a record in one format. */
public interface FieldReader {
  /** Where each field ends, for at most {@code width} of them. */
  int[] ends(byte[] record, int width);

  /** A field's value, as {@link Row#value} gives it. */
  @Nullable Object value(byte[] record, int[] ends, int position, int type);

  /** A field as the bytes of a parameter; null for NULL. */
  byte @Nullable [] argument(byte[] record, int[] ends, int position);
}
