package dev.winnow.proxy.load;

import dev.winnow.Reject;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.reject.RejectRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rejects that a client has not yet been told of: the first few, and how many in all. */
public final class RejectWarnings {
  private static final int MAX_WARNINGS = 40;
  private static final int MAX_LENGTH = 400;

  /**
   * What a client is told of one reject.
   *
   * @param state the database's SQLState; null if it was not asked
   */
  public record Note(@Nullable String state, String text) {}

  private final List<Note> first = new ArrayList<>(0);
  private long count;
  private int taken;

  void add(Reject reject) {
    count++;
    if (first.size() < MAX_WARNINGS) {
      RowSource source = reject instanceof RejectRecord stored ? stored.source() : null;
      String text =
          "Winnow left out a row of %s (%s, %s): %s"
              .formatted(
                  reject.table(),
                  reject.kind(),
                  source == null ? "position " + reject.position() : "line " + source.line(),
                  String.join("; ", reject.errorDescriptions()));
      first.add(
          new Note(
              reject.sqlState(),
              text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text));
    }
  }

  public List<Note> first() {
    return first;
  }

  /** Those of the first that this has not given before. */
  List<Note> takeNew() {
    int from = taken;
    taken = first.size();
    return from == taken ? List.of() : List.copyOf(first.subList(from, taken));
  }

  public long count() {
    return count;
  }

  /** One line for all of them. */
  public String summary() {

    return "Winnow left out "
        + count
        + (count == 1 ? " row" : " rows")
        + (count > first.size() ? ", of which the first " + first.size() + " are shown" : "")
        + ". The proxy's rejects hold them all.";
  }
}
