package dev.winnow.cli.order;

import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowLoader;
import dev.winnow.cli.loader.RowReader;
import dev.winnow.cli.order.LoadOrder.Member;
import dev.winnow.internal.schema.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * The inputs of a root table and of the tables that it owns. They are sent in rounds of whole
 * hierarchies, so that the driver need not keep the keys of more than one round.
 */
public final class TableGroup {
  /** The roots of a round. It decides the order of rows, so a checkpoint needs it to stay. */
  static final int ROOTS_PER_ROUND = 100_000;

  private final List<Member> members;

  TableGroup(List<Member> parentsFirst) {
    this.members = parentsFirst;
  }

  public void send(RowLoader loader, LongConsumer progress) throws IOException, SQLException {
    if (members.size() == 1) {
      sendAlone(members.get(0), loader, progress);
    } else if (tree() && roots() > ROOTS_PER_ROUND) {
      new RoundPartition(members).send(loader, progress);
    } else {
      NestedKeys keys = new NestedKeys(false);
      boolean nests = members.stream().anyMatch(member -> !member.nested().isEmpty());
      for (Member member : members) {
        try (RowReader rows = rows(member, progress)) {
          for (InputRow row = rows.next(); row != null; row = rows.next()) {
            loader.add(nests ? keys.admit(row) : row);
          }
        }
      }
    }
    loader.endRound();
  }

  static RowReader rows(Member member, LongConsumer progress) {
    RowReader rows = new JoinedFiles(member.files(), progress);
    Table table = member.table().table();
    return table.selfLinked() ? new ParentsFirst(rows, table) : rows;
  }

  /** Each record holds a whole hierarchy, so a round may end anywhere. */
  private static void sendAlone(Member member, RowLoader loader, LongConsumer progress)
      throws IOException, SQLException {
    Table table = member.table().table();
    boolean mayPointAhead = table.selfLinked() && table.deferred();
    boolean nests = member.files().stream().anyMatch(TableFile::mayNest);
    NestedKeys keys = new NestedKeys(true);
    NestedKeys inseparable = new NestedKeys(false);
    long inRound = 0;
    try (RowReader rows = rows(member, progress)) {
      for (InputRow row = rows.next(); row != null; row = rows.next()) {
        if (!mayPointAhead && (inRound >= ROOTS_PER_ROUND || (nests && keys.repeatedBy(row)))) {
          loader.endRound();
          keys.clear();
          inRound = 0;
        }
        inRound += nests ? keys.add(row) : 1;
        loader.add(nests ? inseparable.admit(row) : row);
        if (nests && !mayPointAhead) {
          inseparable.clear();
        }
      }
    }
  }

  /** Whether each row has one parent here at most, so that it can go wherever that goes. */
  private boolean tree() {
    for (Member member : members) {
      Table table = member.table().table();
      long links = members.stream().flatMap(member::linksTo).count();
      if (links != (member.equals(members.get(0)) ? 0 : 1)
          || table.selfLinked()
          || !member.nested().isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** At least as many as there are. */
  private long roots() throws IOException {
    long lines = 0;
    for (TableFile file : members.get(0).files()) {
      lines += file.maxRecords();
    }
    return lines;
  }
}
