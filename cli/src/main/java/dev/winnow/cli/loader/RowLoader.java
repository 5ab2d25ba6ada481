package dev.winnow.cli.loader;

import dev.winnow.cli.loader.TargetTable.RowShape;
import dev.winnow.internal.wrapper.LoadConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Takes rows from any source into their tables: those of {@code winnow load}, of a plan's load task
 * and of a replay.
 *
 * <p>Rows come in their final order, in rounds of whole hierarchies. They are gathered until the
 * table changes or the heap's share is used, and then sent: each run of one {@link RowShape} as a
 * batch, and after them the rows that are nested in them, table by table, with the keys that their
 * parents were given. What is sent, and in what order, depends on the rows alone, since a
 * checkpoint knows its input by that. Transactions are the caller's.
 */
public final class RowLoader implements AutoCloseable {
  /** What a source does around each batch. */
  public interface BatchHandler {
    /** Comes before the first row of each round, when every hierarchy is whole. */
    default void roundStarts() throws IOException, SQLException {}

    /** Must pass these rows, which share an INSERT, to the inserter. */
    void send(List<InputRow> batch, BatchInserter inserter) throws IOException, SQLException;
  }

  // With nested rows these decide the order of rows, so a checkpoint needs them to stay.
  private static final int MAX_ROWS = 5_000;
  private static final int MAX_WEIGHT = 2_000_000;

  private final LoadConnection connection;
  private final BatchHandler handler;
  private final BatchInserter inserter;
  private final List<InputRow> gathered = new ArrayList<>();
  // Of the rows since the last place at which a batch may end.
  private int count;
  private long weight;
  private boolean nests;
  private boolean roundOpen;

  public RowLoader(LoadConnection connection, BatchHandler handler) {
    this.connection = connection;
    this.handler = handler;
    this.inserter = new BatchInserter(connection);
  }

  public void add(InputRow row) throws IOException, SQLException {
    if (!roundOpen) {
      handler.roundStarts();
      roundOpen = true;
    }
    if (!gathered.isEmpty() && !gathered.get(0).shape().target().equals(row.shape().target())) {
      flush();
    }
    gathered.add(row);
    weight += row.heapShare();
    nests = nests || !row.children().isEmpty();
    if (++count < MAX_ROWS && weight <= MAX_WEIGHT) {
      return;
    }
    if (nests || gathered.size() > MAX_ROWS || weight > MAX_WEIGHT / 3) {
      flush();
    } else {
      // Rows without nested ones keep their order in a batch of twice the size, which is faster.
      count = 0;
      weight = 0;
    }
  }

  /** Says that no later row belongs to the hierarchy of an earlier one. That may raise the stop. */
  public void endRound() throws IOException, SQLException {
    if (roundOpen) {
      flush();
      connection.endRound();
      roundOpen = false;
    }
  }

  /** Sends all rows that were added. */
  public void flush() throws IOException, SQLException {
    Map<TargetTable, List<InputRow>> nested = new LinkedHashMap<>();
    send(gathered, nested);
    Set<TargetTable> unsent = nested.keySet();
    while (!unsent.isEmpty()) {
      Comparator<TargetTable> readyFirst = Comparator.comparing(table -> waits(table, unsent));
      TargetTable next = Collections.min(unsent, readyFirst.thenComparing(TargetTable::name));
      send(Objects.requireNonNull(nested.remove(next)), nested);
    }
    gathered.clear();
    count = 0;
    weight = 0;
    nests = false;
  }

  @Override
  public void close() throws SQLException {
    inserter.close();
  }

  private static boolean waits(TargetTable table, Set<TargetTable> unsent) {
    return unsent.stream().anyMatch(other -> !other.equals(table) && table.linkTo(other) != null);
  }

  private void send(List<InputRow> rows, Map<TargetTable, List<InputRow>> nested)
      throws IOException, SQLException {
    int from = 0;
    for (int i = 0; i < rows.size(); i++) {
      InputRow row = rows.get(i);
      for (int at = 0; at < row.children().size(); at++) {
        InputRow child = row.children().get(at);
        nested.computeIfAbsent(child.shape().target(), table -> new ArrayList<>()).add(child);
      }
      if (i + 1 == rows.size() || !rows.get(i + 1).shape().sharesInsert(row.shape())) {
        handler.send(rows.subList(from, i + 1), inserter);
        from = i + 1;
      }
    }
  }
}
