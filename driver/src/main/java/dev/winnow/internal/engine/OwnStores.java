package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.OwnTableSyntax;
import dev.winnow.internal.ledger.Checkpoint;
import dev.winnow.internal.ledger.Run;
import dev.winnow.internal.ledger.SideSession;
import dev.winnow.internal.ledger.Window;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.CommitStatus;
import dev.winnow.internal.reject.RationedSink;
import dev.winnow.internal.reject.RecordIds;
import dev.winnow.internal.reject.RejectFile;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.reject.RejectTable;
import dev.winnow.internal.reject.SharedStores;
import dev.winnow.internal.reject.TableSink;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Where one connection's rejects, progress and shared count are kept. */
public final class OwnStores implements AutoCloseable {
  private final SideSessions sessions;
  private final SideSession side;
  private final RejectSink sink;
  private final @Nullable TableSink table;
  private @Nullable Checkpoint checkpoint;
  private final Dialect dialect;
  private final Options options;

  OwnStores(SideSessions sessions, Dialect dialect, Options options) {
    this.sessions = sessions;
    this.dialect = dialect;
    this.options = options;
    this.side = new SideSession(sessions);
    String name = options.rejectTable();
    Path path = options.rejectFile();
    RejectFile file = path == null ? null : new RejectFile(path, options);
    this.table = name == null ? null : new TableSink(new RejectTable(dialect, name, options), side);
    RejectSink all =
        table == null
            ? Objects.requireNonNull(file)
            : file == null ? table : new TwoSinks(table, file);
    this.sink =
        sessions instanceof SharedStores shared
            ? new RationedSink(all, shared.share(), options)
            : all;
  }

  public SideSessions sessions() {
    return sessions;
  }

  /** Null without the option {@code rejectTable}. */
  public @Nullable TableSink table() {
    return table;
  }

  /** Null without the option, and before {@link #setUp}. */
  public @Nullable Checkpoint checkpoint() {
    return checkpoint;
  }

  public RejectSink sink() {
    return sink;
  }

  /** A new writer's part in a run. */
  Run joinRun(String name) {
    return new Run(
        name,
        dialect,
        side,
        checkpoint,
        options.window() == null ? null : new Window(options.window()));
  }

  @Override
  public void close() {
    side.close();
  }

  /**
   * Makes the tables that cannot wait until a transaction is open.
   *
   * @param idle the load's own session if it is outside any transaction, else null
   */
  public void setUp(@Nullable Backend idle) throws DatabaseError {
    OwnTableSyntax.SecondWriter second = dialect.ownTableSyntax().secondWriter();
    boolean needsSecond = table != null || options.run() != null;
    if (needsSecond && second == OwnTableSyntax.SecondWriter.NONE) {
      throw DatabaseError.misconfigured(
          "Winnow's options rejectTable and run need a second writer beside the load, and this database allows only one. Use rejectFile, and a limit for each connection.");
    }
    boolean early = needsSecond && second == OwnTableSyntax.SecondWriter.PLAIN;
    if (idle != null) {
      create(idle, early);
    } else if (early || options.checkpoint() != null) {
      try (SideSession once = new SideSession(sessions)) {
        once.run("make its tables", session -> create(session, early));
      }
    }
  }

  /** The load's own transaction reads a checkpoint's tables, and may not see ones made later. */
  private boolean create(Backend session, boolean all) throws DatabaseError {
    String name = options.checkpoint();
    if (name != null) {
      checkpoint = Checkpoint.open(session, dialect, name);
    }
    String run = options.run();
    if (all && run != null) {
      Run.make(session, dialect, run);
    }
    if (all && table != null) {
      table.make(session);
    }
    return true;
  }

  /** Stores each reject in both of two places, and once in each. */
  private static final class TwoSinks implements RejectSink {
    private final RejectSink first;
    private final RejectSink second;
    private List<RejectRecord> onlyInFirst = List.of();

    TwoSinks(RejectSink first, RejectSink second) {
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
    public void mark(
        RecordIds ids, CommitStatus from, CommitStatus to, @Nullable LongPredicate spared)
        throws DatabaseError {
      try {
        first.mark(ids, from, to, spared);
      } finally {
        second.mark(ids, from, to, spared);
      }
    }

    @Override
    public long room() throws DatabaseError {
      return Math.min(first.room(), second.room());
    }

    @Override
    public void release() {
      first.release();
      second.release();
    }

    @Override
    public String place() {
      return first.place() + " and " + second.place();
    }
  }
}
