package dev.winnow.internal.backend;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes rows and values to one temporary file, and reads them back in the same process. */
public interface RowCodec {
  void writeRow(Row row, DataOutput out) throws IOException;

  Row readRow(DataInput in) throws IOException;

  void writeValue(@Nullable Object value, DataOutput out) throws IOException;

  @Nullable Object readValue(DataInput in) throws IOException;
}
