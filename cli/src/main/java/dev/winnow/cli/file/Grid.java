package dev.winnow.cli.file;

import dev.winnow.cli.convert.ColumnType;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;

/** An input whose records all have the same cells. It can be read any number of times. */
public interface Grid {
  /** Empty without a header. */
  List<String> headings();

  /** 0 if it has none. */
  long headerLine();

  /**
   * Reads from the first record after the header.
   *
   * @param progress is told of the stored bytes as they are read
   */
  Records read(LongConsumer progress) throws IOException;

  /** At least as many as it has records. It reads all, and so fails if any part cannot be read. */
  default long maxRecords() throws IOException {
    long count = 0;
    try (Records records = read(bytes -> {})) {
      while (records.next()) {
        count++;
      }
    }
    return count;
  }

  /** Whether a reading never waits for another program, so that any thread may do it. */
  default boolean atHand() {
    return true;
  }

  /** Whether its form suggests a country that writes decimal commas. */
  default boolean mayHaveDecimalCommas() {
    return false;
  }

  /** The cells of a record's {@link Records#spelled text}. Any thread may ask. */
  default List<String> cells(String text) {
    return List.of();
  }

  /** The type of each cell, where the input declares them; else empty. */
  default List<ColumnType> types() {
    return List.of();
  }
}
