package dev.winnow.internal.engine;

import dev.winnow.WinnowListener;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.ledger.RunKeys;
import dev.winnow.internal.limit.Limits;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.RowOutcomes;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.skipped.ProcessKeys;
import dev.winnow.internal.skipped.SkippedKeys;
import dev.winnow.internal.skipped.SkippedRows;
import dev.winnow.internal.write.Expressions;
import dev.winnow.internal.write.GeneratedKeys;
import dev.winnow.internal.write.IdenticalRows;
import dev.winnow.internal.write.KeyQuery;
import dev.winnow.internal.write.Probes;
import dev.winnow.internal.write.RetiredKeys;
import dev.winnow.internal.write.RowWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a load that outlive its transactions, under one set of options. Each keeps its own
 * state, and none knows this record.
 *
 * @param runKeys null without the option {@code run}
 * @param tablesSent the tables that the connection has ever sent rows to
 */
public record LoadContext(
    Options options,
    HeapAllowance heap,
    Schema schema,
    Probes probes,
    KeyQuery keys,
    RetiredKeys retiredKeys,
    GeneratedKeys generatedKeys,
    Expressions expressions,
    RowWriter writer,
    IdenticalRows identicalRows,
    OwnStores stores,
    RowOutcomes outcomes,
    Limits limits,
    SharedLimit sharedLimit,
    SkippedKeys skippedKeys,
    SkippedRows skippedRows,
    @Nullable RunKeys runKeys,
    Set<TableId> tablesSent) {

  /**
   * Sends nothing to the database.
   *
   * @param earlier the context of the same connection under its last options; null at first
   */
  public static LoadContext create(
      Probes probes,
      GeneratedKeys generatedKeys,
      SideSessions sessions,
      LoginSource login,
      Options options,
      HeapAllowance heap,
      List<WinnowListener> listeners,
      @Nullable LoadContext earlier) {
    KeyQuery keys = new KeyQuery(probes);
    RetiredKeys retiredKeys = earlier == null ? new RetiredKeys(probes) : earlier.retiredKeys;
    OwnStores stores = new OwnStores(sessions, probes.dialect(), options);
    RowOutcomes outcomes =
        earlier == null ? new RowOutcomes(stores.sink(), listeners) : earlier.outcomes;
    Limits limits = new Limits(options);
    SkippedKeys skippedKeys =
        earlier == null ? new SkippedKeys(ProcessKeys.OF_THIS_PROCESS) : earlier.skippedKeys;
    String run = options.run();

    return new LoadContext(
        options,
        heap,
        earlier != null && Objects.equals(earlier.options.declaredLinks(), options.declaredLinks())
            ? earlier.schema
            : new Schema(probes.backend(), probes.dialect(), options.declaredLinks()),
        probes,
        keys,
        retiredKeys,
        generatedKeys,
        new Expressions(probes),
        new RowWriter(probes, keys, retiredKeys, generatedKeys, login, options),
        new IdenticalRows(probes, generatedKeys, options),
        stores,
        outcomes,
        limits,
        new SharedLimit(options, limits, stores, login),
        skippedKeys,
        earlier == null ? new SkippedRows(skippedKeys, probes) : earlier.skippedRows,
        run == null ? null : stores.joinRun(run).keys(),
        earlier == null ? new HashSet<>() : earlier.tablesSent);
  }

  public Backend backend() {
    return probes.backend();
  }

  public Dialect dialect() {
    return probes.dialect();
  }

  boolean skipsHierarchies() {
    return options.onHierarchyError() == Options.OnHierarchyError.SKIP_HIERARCHY;
  }

  /** Whether Winnow may have to take back rows that it has written. */
  public boolean undoes() {
    return limits.any() || skipsHierarchies() || options.run() != null;
  }
}
