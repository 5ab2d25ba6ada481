package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.KeyChecks.Constraint;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows while some deferred constraints are checked at once, to learn which of them the
 * database refuses. The caller rolls all of it back.
 */
public final class TrialWrites {
  private static final int MAX_ROWS_AT_ONCE = 128;
  private static final int MAX_BYTES_AT_ONCE = 4 << 20;

  private final Probes probes;
  private final List<TableRow> pending = new ArrayList<>();
  private Map<TableRow, Refusal> refused = new LinkedHashMap<>();
  private long pendingBytes;

  private TrialWrites(Probes probes) {
    this.probes = probes;
  }

  /** Null if the rows that are in their tables already break one of the constraints. */
  public static @Nullable TrialWrites under(Collection<Constraint> constraints, Probes probes)
      throws DatabaseError {
    return new ConstraintCheck(probes).makeImmediate(constraints) ? new TrialWrites(probes) : null;
  }

  public void add(TableRow row) throws DatabaseError {
    if (pending.size() == MAX_ROWS_AT_ONCE
        || pendingBytes > MAX_BYTES_AT_ONCE
        || (!pending.isEmpty() && !pending.get(0).layout().equals(row.layout()))) {
      flush();
    }
    pending.add(row);
    pendingBytes += row.sent().weight();
  }

  /** The rows that were refused since the last call, in their order. */
  public Map<TableRow, Refusal> takeRefused() throws DatabaseError {
    flush();
    Map<TableRow, Refusal> taken = refused;
    refused = new LinkedHashMap<>();
    return taken;
  }

  private void flush() throws DatabaseError {
    if (!pending.isEmpty()) {
      write(pending);
    }
    pending.clear();
    pendingBytes = 0;
  }

  private void write(List<TableRow> rows) throws DatabaseError {
    List<Row> pinned =
        rows.stream().map(row -> row.withReturnedDefaults().pinned(probes.dialect())).toList();
    WriteOptions options = new WriteOptions(List.of(), false, null);
    List<DatabaseError> errors = new ArrayList<>(1);
    probes.attempt(
        () -> probes.backend().prepare(RowBatch.of(pinned), options).write(),
        error -> probes.badValue(error) && errors.add(error));
    if (!errors.isEmpty() && rows.size() == 1) {
      refused.put(rows.get(0), refusal(rows.get(0), errors.get(0)));
    } else if (!errors.isEmpty()) {
      write(rows.subList(0, rows.size() / 2));
      write(rows.subList(rows.size() / 2, rows.size()));
    }
  }

  private Refusal refusal(TableRow row, DatabaseError error) {
    RowError reported = Objects.requireNonNull(probes.rowError(error));
    ErrorCode code = reported.code();
    String name = Objects.requireNonNullElse(reported.constraint(), "");
    Constraint named = row.table().facts().keyChecks().named(name);
    List<String> columns = named == null ? reported.columns() : named.columns();
    Fault fault = new Fault(code, columns, probes.dialect().summary(error), name, null);
    return new Refusal(List.of(fault), error);
  }
}
