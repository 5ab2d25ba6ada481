package dev.winnow.cli.order;

import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.loader.RowLoader;
import dev.winnow.internal.schema.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/**
 * The inputs of a root table and of the tables that it owns. They are sent in rounds of whole
 * hierarchies, so that the driver need not keep the keys of more than one round.
 */
public final class TableGroup {

  private final List<TableInput> inputs;
  private long inRound;

  TableGroup(List<TableInput> parentsFirst) {
    this.inputs = parentsFirst;
  }

  public void send(RowLoader loader) throws IOException, SQLException {
    if (inputs.size() == 1) {
      sendAlone(inputs.get(0), loader);
    } else if (tree() && roots() > RoundPartition.ROOTS_PER_ROUND) {
      try (RowStore store = new RowStore()) {
        new RoundPartition(store).send(inputs, loader);
      }
    } else {
      NestedKeys keys = new NestedKeys(false);
      boolean nests = inputs.stream().anyMatch(input -> !input.nested().isEmpty());
      for (TableInput input : inputs) {
        input.read(row -> loader.add(nests ? keys.admit(row) : row));
      }
    }
    loader.endRound();
  }

  /** Each record holds a whole hierarchy, so a round may end anywhere. */
  private void sendAlone(TableInput input, RowLoader loader) throws IOException, SQLException {
    Table table = input.table().table();
    boolean mayPointAhead = table.selfLinked() && table.deferred();
    boolean nests = input.files().stream().anyMatch(TableFile::mayNest);
    NestedKeys keys = new NestedKeys(true);
    NestedKeys inseparable = new NestedKeys(false);
    input.read(
        row -> {
          if (!mayPointAhead
              && (inRound >= RoundPartition.ROOTS_PER_ROUND || (nests && keys.repeatedBy(row)))) {
            loader.endRound();
            keys.clear();
            inRound = 0;
          }
          inRound += nests ? keys.add(row) : 1;
          loader.add(nests ? inseparable.admit(row) : row);
          if (nests && !mayPointAhead) {
            inseparable.clear();
          }
        });
  }

  /**
   * Whether each row has one parent here at most, known by its key, so that it can go wherever that
   * goes.
   */
  private boolean tree() {
    for (TableInput input : inputs) {
      Table table = input.table().table();
      long links = inputs.stream().flatMap(input::linksTo).count();
      if (links != (input.equals(inputs.get(0)) ? 0 : 1)
          || table.selfLinked()
          || !input.nested().isEmpty()
          || !input.statesLinkedKeys()) {
        return false;
      }
    }
    return true;
  }

  /** At least as many as there are. */
  private long roots() throws IOException {
    long lines = 0;
    for (TableFile file : inputs.get(0).files()) {
      lines += file.maxRecords();
    }
    return lines;
  }
}
