package dev.winnow.cli.load;

import dev.winnow.cli.files.Destination;
import dev.winnow.cli.files.FileRow;
import dev.winnow.cli.files.TableFile;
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
final class Batcher implements Outlet {
  // With nested rows these decide the order of rows, so a checkpoint needs them to stay.
  private static final int MAX_ROWS = 5_000;
  private static final int MAX_WEIGHT = 2_000_000;
  private static final int ROWS_BEFORE_COMMIT = 250_000;

  private final Connection connection;
  private final Inserter inserter;
  private final List<TableFile> files;
  private final boolean commits;
  private final BooleanSupplier cancelled;
  private final List<FileRow> batch = new ArrayList<>();
  private long weight;
  private long uncommitted;
  private boolean roundOpen;

  /**
   * Starts with no rows.
   *
   * @param commits false to keep all in one transaction
   */
  Batcher(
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
  public void add(FileRow row) throws IOException, SQLException {
    if (!roundOpen && commits && uncommitted >= ROWS_BEFORE_COMMIT) {
      commit();
    }
    roundOpen = true;
    if (!batch.isEmpty() && !batch.get(0).shape().destination().equals(row.shape().destination())) {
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
  void checkCancelled() {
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
    Map<Destination, List<FileRow>> nested = new LinkedHashMap<>();
    send(batch, nested);
    while (!nested.isEmpty()) {
      Destination next =
          nested.keySet().stream()
              .min(
                  Comparator.comparing((Destination table) -> waits(table, nested.keySet()))
                      .thenComparing(Destination::name))
              .orElseThrow();
      send(Objects.requireNonNull(nested.remove(next)), nested);
    }
    batch.clear();
    weight = 0;
  }

  private static boolean waits(Destination table, Set<Destination> unsent) {
    return unsent.stream().anyMatch(other -> !other.equals(table) && table.linkTo(other) != null);
  }

  private void send(List<FileRow> rows, Map<Destination, List<FileRow>> nested)
      throws SQLException {
    int from = 0;
    for (int i = 0; i < rows.size(); i++) {
      FileRow row = rows.get(i);
      for (FileRow child : row.children()) {
        nested.computeIfAbsent(child.shape().destination(), table -> new ArrayList<>()).add(child);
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
