package dev.winnow.internal.write;

import dev.winnow.internal.backend.WriteResult;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What became of the first rows of an {@link Offer}: each is in its table, or was refused. */
public final class Outcomes {
  private final @Nullable WriteResult[] results;
  private final BitSet refused = new BitSet();
  private final Map<Integer, Refusal> refusals = new HashMap<>();
  private int size;

  public Outcomes(Offer offer) {
    this.results = new WriteResult[offer.rows().size()];
  }

  public int size() {
    return size;
  }

  /** The first row from this one on that was refused; the size if none was. */
  public int nextRefused(int from) {
    int next = refused.nextSetBit(from);
    return next < 0 ? size : next;
  }

  /** Null for a row that is in its table. */
  public @Nullable Refusal refusal(int index) {
    return refusals.get(index);
  }

  /** The database's answers for rows of which none was refused. */
  @SuppressWarnings("NullAway") // Only a refused row has none.
  public WriteResult[] results(int from, int to) {
    return Arrays.copyOfRange(results, from, to);
  }

  /** Adds the rows that have these of the answers. */
  void accepted(WriteResult[] answers, int from, int to) {
    System.arraycopy(answers, from, results, size, to - from);
    size += to - from;
  }

  void refused(Refusal why) {
    refused.set(size);
    refusals.put(size++, why);
  }
}
