package dev.winnow.internal.backend;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where in a file a row was read, and what its reader found wrong with it.
 *
 * @param record its record's number, from 1; headers and blank rows have none
 * @param line the line on which that record starts, from 1
 * @param raw the text of a malformed record, whose values are only a guess; else null
 * @param flaws if there are any, the row is rejected without being tried
 * @param text the record as it was read, for its feed's {@link Spelling}; null if that needs none
 */
public record RowSource(
    Feed feed,
    long record,
    long line,
    @Nullable String raw,
    List<Flaw> flaws,
    @Nullable String text) {
  public RowSource(Feed feed, long record, long line, @Nullable String raw, List<Flaw> flaws) {
    this(feed, record, line, raw, flaws, null);
  }

  /**
   * What becomes of a row whose key is stored: these columns take its values.
   *
   * @param columns none to change nothing. Then only a row that equals the stored one is no
   *     duplicate.
   */
  public record Update(List<String> key, List<String> columns) {}

  /** How a file spells its rows, by column. Only a reject asks. */
  public interface Spelling {
    Map<String, String> headings();

    /** The format of each column of numbers or dates, where that is known. */
    Map<String, String> formats();

    Map<String, String> cells(String text);
  }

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
    private final @Nullable Update update;
    private final List<List<String>> keys;
    private @Nullable Spelling spelling;
    private long written;

    public Feed(String file) {
      this(file, null);
    }

    public Feed(String file, @Nullable Update update) {
      this(file, update, List.of());
    }

    /** Takes the unique keys by which another load's row is known for the same. */
    public Feed(String file, @Nullable Update update, List<List<String>> keys) {
      this.file = file;
      this.update = update;
      this.keys = keys;
    }

    /** Whether this row states one of those keys. */
    public boolean keyed(Map<String, @Nullable Object> row) {
      return keys.stream()
          .anyMatch(key -> key.stream().allMatch(column -> row.get(column) != null));
    }

    /** Null if its rows are plain inserts. */
    public @Nullable Update update() {
      return update;
    }

    public @Nullable Spelling spelling() {
      return spelling;
    }

    public void spelledBy(Spelling own) {
      spelling = own;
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
