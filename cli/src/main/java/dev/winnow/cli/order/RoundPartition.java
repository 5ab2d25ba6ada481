package dev.winnow.cli.order;

import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowLoader;
import dev.winnow.cli.loader.RowReader;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Deals the rows of unsorted parent and child files into rounds, each child to its parent's. */
final class RoundPartition {
  /** The roots of a round. It decides the order of rows, so a checkpoint needs it to stay. */
  static final int ROOTS_PER_ROUND = 100_000;

  private static final int BLOCK = 32 << 10;

  /** The rows of one round, table by table and otherwise in their files' order. */
  private static final class Round {
    final List<Long> stored = new ArrayList<>();
    RowStore.Block open;

    Round(RowStore store) {
      open = store.new Block();
    }

    void storeOpen(RowStore store) throws IOException {
      stored.add(open.store());
      open = store.new Block();
    }
  }

  private final List<TableInput> inputs;
  private final List<Round> rounds = new ArrayList<>();
  private final DiskIndex roundByKey = new DiskIndex();

  RoundPartition(List<TableInput> parentsFirst) throws IOException {
    this.inputs = parentsFirst;
  }

  void send(RowLoader loader, LongConsumer progress) throws IOException, SQLException {
    try (RowStore store = new RowStore()) {
      for (TableInput input : inputs) {
        try (RowReader rows = input.rows(progress)) {
          deal(rows, inputs.stream().flatMap(input::linksTo).findFirst().orElse(null), store);
        }
      }
      for (Round round : rounds) {
        round.storeOpen(store);
        for (long place : round.stored) {
          for (InputRow row : store.read(place).rows()) {
            loader.add(row);
          }
        }
        loader.endRound();
      }
    }
  }

  private void deal(RowReader rows, @Nullable Link owner, RowStore store) throws IOException {
    long count = 0;
    long previous = 0;
    for (InputRow row = rows.next(); row != null; row = rows.next()) {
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
        rounds.add(new Round(store));
      }
      Round round = rounds.get((int) number);
      round.open.add(row);
      if (round.open.size() > BLOCK) {
        round.storeOpen(store);
      }
    }
  }
}
