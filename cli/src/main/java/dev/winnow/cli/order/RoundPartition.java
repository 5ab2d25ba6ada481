package dev.winnow.cli.order;

import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowLoader;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deals the rows of unsorted parent and child files into rounds, each child to its parent's. */
final class RoundPartition {
  /** The roots of a round. It decides the order of rows, so a checkpoint needs it to stay. */
  static final int ROOTS_PER_ROUND = 100_000;

  private static final int BLOCK = 32 << 10;

  /** The rows of one round, table by table and otherwise in their files' order. */
  private final class Round {
    final List<Long> stored = new ArrayList<>();
    RowStore.Block open = store.new Block();

    void storeOpen() throws IOException {
      stored.add(open.store());
      open = store.new Block();
    }
  }

  private final RowStore store;
  private final List<Round> rounds = new ArrayList<>();
  private final DiskIndex roundByKey = new DiskIndex();

  // Of the input that is being dealt: its rows so far, and the last one's round.
  private long count;
  private long previous;

  RoundPartition(RowStore store) throws IOException {
    this.store = store;
  }

  void send(List<TableInput> inputs, RowLoader loader) throws IOException, SQLException {
    for (TableInput input : inputs) {
      Link owner = inputs.stream().flatMap(input::linksTo).findFirst().orElse(null);
      count = 0;
      previous = 0;
      input.read(row -> deal(row, owner));
    }
    for (Round round : rounds) {
      round.storeOpen();
      for (long place : round.stored) {
        for (InputRow row : store.read(place).rows()) {
          loader.add(row);
        }
      }
      loader.endRound();
    }
  }

  private void deal(InputRow row, @Nullable Link owner) throws IOException {
    List<KeySpace> keys = row.shape().target().table().linkedKeys();
    long number = DiskIndex.ABSENT;
    if (owner != null) {
      number = roundByKey.get(KeyHash.folded(row, owner.child(), owner.parent()));
    }
    // A repeat goes with the first, as their children cannot be told apart.
    for (int i = 0; i < keys.size() && number == DiskIndex.ABSENT; i++) {
      number = roundByKey.get(KeyHash.folded(row, keys.get(i), keys.get(i)));
    }
    if (number == DiskIndex.ABSENT) {
      // A stray goes with the child before it, as in the driver.
      number = owner == null ? count / ROOTS_PER_ROUND : previous;
    }
    count++;
    previous = number;
    for (KeySpace key : keys) {
      roundByKey.putIfAbsent(KeyHash.folded(row, key, key), number);
    }
    while (rounds.size() <= number) {
      rounds.add(new Round());
    }
    Round round = rounds.get((int) number);
    round.open.add(row);
    if (round.open.size() > BLOCK) {
      round.storeOpen();
    }
  }
}
