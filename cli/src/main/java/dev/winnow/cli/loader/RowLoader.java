package dev.winnow.cli.loader;

import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.load.Inserter;
import dev.winnow.cli.order.Outlet;
import dev.winnow.internal.wrapper.Loading;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Gathers rows into batches, and commits between rounds. */
public final class RowLoader implements Outlet {
  // With nested rows these decide the order of rows, so a checkpoint needs them to stay.
  private static final int MAX_ROWS = 5_000;
  private static final int MAX_WEIGHT = 2_000_000;
  private static final int ROWS_BEFORE_COMMIT = 250_000;

  private final Connection connection;
  private final Inserter inserter;
  private final List<TableFile> files;
  private final boolean commits;
  private final BooleanSupplier cancelled;
  private final List<InputRow> batch = new ArrayList<>();
  private long weight;
  private long uncommitted;
  private boolean roundOpen;

  /**
   * Starts with no rows.
   *
   * @param commits false to keep all in one transaction
   */
  public RowLoader(
      Connection connection,
      Inserter inserter,
      List<TableFile> files,
      boolean commits,
      BooleanSupplier cancelled) {
    this.connection = connection;
    this.inserter = inserter;
    this.files = files;
    this.commits = commits;
    this.cancelled = cancelled;
  }

  @Override
  public void add(InputRow row) throws IOException, SQLException {
    if (!roundOpen && commits && uncommitted >= ROWS_BEFORE_COMMIT) {
      commit();
    }
    roundOpen = true;
    if (!batch.isEmpty() && !batch.get(0).shape().target().equals(row.shape().target())) {
      flush();
    }
    batch.add(row);
    weight += row.weight() + 10L * row.values().length;
    if (batch.size() == MAX_ROWS || weight > MAX_WEIGHT) {
      flush();
    }
  }

  @Override
  public void endRound() throws SQLException {
    if (roundOpen) {
      flush();
      connection.unwrap(Loading.class).endRound();
      roundOpen = false;
    }
  }

  /** Throws if the load is to end. */
  public void checkCancelled() {
    if (cancelled.getAsBoolean()) {
      throw new CancellationException("The load was cancelled.");
    }
  }

  private void commit() throws IOException, SQLException {
    // A file whose end cannot be read should store nothing, rather than a part.
    for (TableFile file : files) {
      file.countLines();
    }
    checkCancelled();
    connection.commit();
    uncommitted = 0;
  }

  /** Sends the batch, and then its nested rows table by table. */
  private void flush() throws SQLException {
    Map<TargetTable, List<InputRow>> nested = new LinkedHashMap<>();
    send(batch, nested);
    while (!nested.isEmpty()) {
      TargetTable next =
          nested.keySet().stream()
              .min(
                  Comparator.comparing((TargetTable table) -> waits(table, nested.keySet()))
                      .thenComparing(TargetTable::name))
              .orElseThrow();
      send(Objects.requireNonNull(nested.remove(next)), nested);
    }
    batch.clear();
    weight = 0;
  }

  private static boolean waits(TargetTable table, Set<TargetTable> unsent) {
    return unsent.stream().anyMatch(other -> !other.equals(table) && table.linkTo(other) != null);
  }

  private void send(List<InputRow> rows, Map<TargetTable, List<InputRow>> nested)
      throws SQLException {
    int from = 0;
    for (int i = 0; i < rows.size(); i++) {
      InputRow row = rows.get(i);
      for (InputRow child : row.children()) {
        nested.computeIfAbsent(child.shape().target(), table -> new ArrayList<>()).add(child);
      }
      if (i + 1 == rows.size() || !rows.get(i + 1).shape().equals(row.shape())) {
        checkCancelled();
        inserter.insert(rows.subList(from, i + 1));
        from = i + 1;
      }
    }
    uncommitted += rows.size();
  }
}
