package dev.winnow.internal.engine;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.hierarchy.HierarchyLabel;
import dev.winnow.internal.hierarchy.RejectedParents;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.Expressions;
import dev.winnow.internal.write.GeneratedKeys;
import dev.winnow.internal.write.KeyQuery;
import dev.winnow.internal.write.Outcome;
import dev.winnow.internal.write.Probes;
import dev.winnow.internal.write.RetiredKeys;
import dev.winnow.internal.write.RowWriter;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The parts of a load that outlive its transactions. */
final class Session {
  // Other sessions change the schema unseen, and a pooled connection lives for hours.
  private static final long SCHEMA_LIFE_NANOS = TimeUnit.MINUTES.toNanos(1);

  final Backend backend;
  final Dialect dialect;
  final Options options;
  final HeapAllowance heap;
  final Probes probes;
  final KeyQuery keys;
  final RetiredKeys retiredKeys;
  final RowWriter writer;
  final Expressions expressions;
  final GeneratedKeys generatedKeys;
  final RejectRecorder recorder;
  final Limits limits;
  final OwnStores stores;
  final SharedLimit sharedLimit;
  final RejectedParents rejectedParents;
  final Set<TableId> tablesEverSent = new HashSet<>();
  long nextPosition = 1;

  /** Null without a checkpoint. */
  @Nullable CheckpointProgress checkpointProgress;

  private final RejectOrigins rejectOrigins = new RejectOrigins();
  private @Nullable Schema schema;
  private long schemaReadAt;

  Session(
      Backend backend,
      SideSessions sessions,
      Dialect dialect,
      Options options,
      HeapAllowance heap,
      RejectedParents rejectedParents) {
    this.heap = heap;
    this.rejectedParents = rejectedParents;
    this.backend = backend;
    this.dialect = dialect;
    this.options = options;
    this.probes = new Probes(backend, dialect);
    this.keys = new KeyQuery(probes);
    this.retiredKeys = new RetiredKeys(probes);
    this.writer = new RowWriter(probes, keys, retiredKeys, options.writePath());
    this.expressions = new Expressions(probes);
    this.generatedKeys = new GeneratedKeys(probes);
    this.stores = new OwnStores(sessions, dialect, options);
    this.recorder = new RejectRecorder(stores.sink);
    this.limits = new Limits(options);
    this.sharedLimit = new SharedLimit(this);
  }

  void record(
      Transaction transaction,
      TableRow row,
      RejectKind kind,
      boolean counted,
      HierarchyLabel hierarchy,
      Outcome.Refused why) {
    transaction.progress.recorded(row.position(), counted);
    RejectRecord.Origin origin = rejectOrigins.next(checkpointProgress);
    if (checkpointProgress != null) {
      checkpointProgress.recorded(row, origin.id(), counted);
    }
    recorder.record(row, kind, counted, hierarchy, why, origin);
  }

  Schema schema() {
    if (schema == null) {
      schema = new Schema(backend, dialect, options.declaredLinks());
      schemaReadAt = System.nanoTime();
    }
    return schema;
  }

  void forgetSchema() {
    schema = null;
  }

  void forgetSchemaIfOld() {
    if (System.nanoTime() - schemaReadAt > SCHEMA_LIFE_NANOS) {
      forgetSchema();
    }
  }

  Counts counts() {
    return recorder.counts();
  }

  boolean skipsHierarchies() {
    return options.onHierarchyError() == Options.OnHierarchyError.SKIP_HIERARCHY;
  }

  /** Whether Winnow may have to take back rows that it has written. */
  boolean undoes() {
    return limits.any() || skipsHierarchies() || options.run() != null;
  }
}
