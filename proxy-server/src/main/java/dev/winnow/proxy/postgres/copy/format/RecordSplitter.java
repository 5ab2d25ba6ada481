package dev.winnow.proxy.postgres.copy.format;

import dev.winnow.internal.backend.DatabaseError;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a COPY's data into records where the server would. */
public interface RecordSplitter {
  /**
   * One record, without the end of its line.
   *
   * @param line where it starts, from 1; in binary, its number
   * @param breaks how many more lines it runs over
   * @param flaw why the server would not take it, whatever its values; null if it is well formed
   */
  @SuppressWarnings("ArrayRecordComponent") // It only hands the bytes on, and is never compared.
  record RawRecord(byte[] bytes, long line, int breaks, @Nullable String flaw) {}

  /** Null once the client has ended its data. */
  @Nullable RawRecord next() throws IOException, DatabaseError;

  /** After the last record: what the client should know of data that gave none. */
  default List<String> warnings() {
    return List.of();
  }

  /** Why a record with so many fields is malformed; null if the count is right. */
  static @Nullable String miscount(int fields, int width) {
    return fields == width
        ? null
        : "the record has " + fields + (fields == 1 ? " field" : " fields") + ", not " + width;
  }
}
