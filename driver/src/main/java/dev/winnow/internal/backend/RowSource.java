package dev.winnow.internal.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where in a file a row was read, and what its reader found wrong with it.
 *
 * @param record its record's number, from 1; headers and blank rows have none
 * @param line the line on which that record starts, from 1
 * @param raw the text of a malformed record, whose values are only a guess; else null
 * @param flaws if there are any, the row is rejected without being tried
 */
public record RowSource(Feed feed, long record, long line, @Nullable String raw, List<Flaw> flaws) {
  /** In a reject's {@code types}: text that did not convert to its column's type. */
  public static final String UNREAD = "unread";

  /**
   * One thing that is wrong with a record.
   *
   * @param code the name of one of Winnow's error codes
   * @param position that of the row's value, which is then the text as it was read; -1 for none
   */
  public record Flaw(String code, int position, String description) {}

  /** The rows that one file gives to one table. */
  public static final class Feed {
    private final String file;
    private long written;

    public Feed(String file) {
      this.file = file;
    }

    public String file() {
      return file;
    }

    /** The rows that Winnow wrote and did not drop. A whole transaction's rollback is not seen. */
    public long written() {
      return written;
    }

    public void countWritten(int change) {
      written += change;
    }
  }

  /** Whether the value at this position did not convert. */
  public boolean unread(int position) {
    return !flaws.isEmpty() && flaws.stream().anyMatch(flaw -> flaw.position() == position);
  }
}
