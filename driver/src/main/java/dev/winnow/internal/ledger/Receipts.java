package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint knows of its commits. A reject is stored before its transaction ends, so only a
 * receipt tells whether it is final, or whether a restart sends its row again.
 */
public final class Receipts {
  /**
   * One commit. There is none for a commit that has nothing to tell.
   *
   * @param tables those that it was the first of its connection to load
   * @param leftOver the positions of rows that were recorded, but are to be sent again
   * @param run the run that its errors and rows were counted in
   */
  public record Receipt(
      String id,
      Set<String> tables,
      Set<Long> leftOver,
      @Nullable String run,
      long errors,
      long rows) {}

  private final Map<String, Receipt> byId = new HashMap<>();

  private Receipts() {}

  /** Reads those of the checkpoint that has this id, which is its rejects' {@code load}. */
  public static Receipts read(Backend session, LedgerTables tables, String checkpoint)
      throws DatabaseError {
    Receipts receipts = new Receipts();
    String columns = "id, table_names, left_over, run_id, error_count, row_count";
    for (List<@Nullable Object> row :
        tables.commits().select(session, columns, "checkpoint_id = ?", checkpoint)) {
      Receipt receipt =
          new Receipt(
              String.valueOf(row.get(0)),
              lines(row.get(1)).collect(Collectors.toSet()),
              lines(row.get(2)).map(Long::valueOf).collect(Collectors.toSet()),
              (String) row.get(3),
              OwnTable.number(row.get(4)),
              OwnTable.number(row.get(5)));
      receipts.byId.put(receipt.id(), receipt);
    }
    return receipts;
  }

  static void insert(Backend session, OwnTable commits, String checkpoint, Receipt receipt)
      throws DatabaseError {
    commits.insertRow(
        session,
        checkpoint,
        receipt.id(),
        text(receipt.tables()),
        text(receipt.leftOver()),
        receipt.run(),
        receipt.errors(),
        receipt.rows());
  }

  /** Whether the checkpoint has passed the row of this reject for good. */
  public boolean isFinal(String commit, long position) {
    Receipt receipt = byId.get(commit);
    return receipt != null && !receipt.leftOver().contains(position);
  }

  public @Nullable Receipt of(String commit) {
    return byId.get(commit);
  }

  public Collection<Receipt> all() {
    return byId.values();
  }

  private static Stream<String> lines(@Nullable Object text) {
    return Objects.toString(text, "").lines();
  }

  private static @Nullable String text(Set<?> items) {
    return items.isEmpty()
        ? null
        : items.stream().map(String::valueOf).collect(Collectors.joining("\n"));
  }
}
