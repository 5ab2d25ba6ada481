package dev.winnow.internal.limit;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.HierarchyLog;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.OutcomeObserver;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.write.Refusal;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The error count and share of one connection or transaction, and the cut that they make. */
public final class Limits implements OutcomeObserver {
  /** Errors, and the rows that they are among. */
  public record Tally(long errors, long rows) {
    public static final Tally ZERO = new Tally(0, 0);

    public Tally minus(Tally other) {
      return new Tally(errors - other.errors, rows - other.rows);
    }
  }

  private final @Nullable CountLimit<Cut> count;
  private final @Nullable ShareLimit share;
  private final String countReason;
  private final String shareReason;
  private final Map<RejectKind, Long> byKind = new EnumMap<>(RejectKind.class);
  // The share is judged in order, so a complete hierarchy waits here behind an open one.
  private HierarchyLog log = new HierarchyLog();
  private long firstUnjudged;
  private long endOfUnjudged;
  private final Map<Long, Long> unjudgedErrors = new HashMap<>();
  private @Nullable DatabaseError latest;
  private @Nullable Cut cut;
  private long errorsEver;
  private long rowsEver;
  private Tally atRestart = Tally.ZERO;
  private boolean runCountStale;

  public Limits(Options options) {
    Options.PercentLimit percent = options.percentLimit();
    count =
        options.errorLimit().isPresent()
            ? new CountLimit<>(options.errorLimit().getAsLong())
            : null;
    share = percent == null ? null : new ShareLimit(percent.percent(), percent.minRows());
    countReason = "the errors exceed " + options.errorLimitSpelling();
    shareReason =
        percent == null
            ? ""
            : "the errors exceed maxErrorPercent=" + percent.percent().toPlainString();
  }

  public boolean any() {
    return count != null || share != null;
  }

  public boolean judgesShare() {
    return share != null;
  }

  public @Nullable Cut cut() {
    return cut;
  }

  public Map<RejectKind, Long> byKind() {
    return byKind;
  }

  /** Makes this the cut, unless an earlier hierarchy is. */
  public void cutAt(@Nullable Cut candidate) {
    if (candidate != null && (cut == null || candidate.number() < cut.number())) {
      cut = candidate;
    }
  }

  /** All that the connection has ever counted. */
  public Tally tally() {
    return new Tally(errorsEver, rowsEver);
  }

  /** Takes the counts of a run that knows all of this connection's. */
  public void runHas(Tally all) {
    runHasErrors(all.errors());
    if (share != null) {
      Tally others = all.minus(tally().minus(atRestart));
      share.others(others.rows(), others.errors());
    }
  }

  /** The same for the count alone, which may change while rows are being settled. */
  public void runHasErrors(long errors) {
    runCountStale = false;
    if (count != null) {
      count.others(errors - (errorsEver - atRestart.errors()));
    }
  }

  /** Notes that the run's other writers may have used up the room for errors. */
  public void invalidateRunCount() {
    runCountStale = true;
  }

  public boolean runCountStale() {
    return runCountStale;
  }

  /** The reason to stop a run that has so many errors; null if there is none. */
  public @Nullable String exceededBy(long errors) {
    return count != null && errors > count.limit() ? countReason : null;
  }

  public void admitted(int rows) {
    rowsEver += rows;
  }

  /** Notes that the log's last hierarchy is new. */
  public void opened(HierarchyLog in) {
    if (share != null && cut == null) {
      if (firstUnjudged == endOfUnjudged) {
        log = in;
        firstUnjudged = in.end() - 1;
      }
      endOfUnjudged = in.end();
    }
  }

  @Override
  public void rejected(Rejection rejection, RejectRecord.Origin origin) {
    if (!rejection.counted()) {
      return;
    }
    long hierarchy = rejection.hierarchy();
    Refusal why = rejection.why();
    errorsEver++;
    byKind.merge(rejection.kind(), 1L, Long::sum);
    latest =
        why.error() != null
            ? why.error()
            : DatabaseError.own("23000", why.faults().get(0).description());
    if (share != null) {
      unjudgedErrors.merge(hierarchy, 1L, Long::sum);
    }
    if (count != null) {
      cutAt(count.charge(hierarchy, new Cut(hierarchy, rejection.label(), countReason, latest)));
    }
  }

  /** Notes that all hierarchies before this one are complete. */
  public void completeBefore(long hierarchy) {
    long end = cut == null ? hierarchy : Math.min(hierarchy, cut.number());
    while (firstUnjudged < Math.min(end, endOfUnjudged)) {
      long complete = firstUnjudged;
      if (judgeNext()) {
        cutAt(new Cut(complete, log.name(complete), shareReason, latest));
        return;
      }
    }
    if (count != null && cut == null) {
      count.settleBefore(hierarchy);
    }
  }

  /**
   * How many more errors are certain not to make or move the cut.
   *
   * @param judgedAtOnce whether each row is a hierarchy whose share is judged as it is written
   */
  public long headroom(boolean judgedAtOnce) {
    if (cut != null || runCountStale) {
      return 0;
    }
    long room = count == null ? Long.MAX_VALUE : count.headroom();
    return share != null && judgedAtOnce ? Math.min(room, share.headroom()) : room;
  }

  /** How many more good rows, each judged as it is written, are certain not to be the cut. */
  public long safeRows() {
    return share == null ? Long.MAX_VALUE : share.safeRows();
  }

  /** Keeps the totals for the next transaction, and forgets the hierarchies. */
  public void forgetHierarchies() {
    while (firstUnjudged < endOfUnjudged) {
      judgeNext();
    }
    if (count != null) {
      count.settleBefore(Long.MAX_VALUE);
    }
    unjudgedErrors.clear();
    cut = null;
  }

  public void restart() {
    forgetHierarchies();
    atRestart = tally();
    byKind.clear();
    latest = null;
    if (count != null) {
      count.restart();
    }
    if (share != null) {
      share.restart();
    }
  }

  /** Adds the next hierarchy to the share, and says whether that is then too high. */
  private boolean judgeNext() {
    long number = firstUnjudged++;
    long errors = Objects.requireNonNullElse(unjudgedErrors.remove(number), 0L);
    return share != null && number >= log.first() && share.exceededBy(log.rows(number), errors);
  }
}
