package dev.winnow.internal.reject;

import dev.winnow.internal.backend.DatabaseError;
import java.util.List;

/** Stores each reject in both of two places, and once in each. */
public final class TwoSinks implements RejectSink {
  private final RejectSink first;
  private final RejectSink second;
  private List<RejectRecord> onlyInFirst = List.of();

  public TwoSinks(RejectSink first, RejectSink second) {
    this.first = first;
    this.second = second;
  }

  @Override
  public int append(List<RejectRecord> rejects) throws DatabaseError {
    if (onlyInFirst.isEmpty() || !onlyInFirst.get(0).origin().equals(rejects.get(0).origin())) {
      onlyInFirst = List.copyOf(rejects.subList(0, first.append(rejects)));
    }
    int taken = second.append(onlyInFirst);
    onlyInFirst = List.copyOf(onlyInFirst.subList(taken, onlyInFirst.size()));
    return taken;
  }

  @Override
  public void sync() throws DatabaseError {
    first.sync();
    second.sync();
  }

  @Override
  public String place() {
    return first.place() + " and " + second.place();
  }
}
