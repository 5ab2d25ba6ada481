package dev.winnow.cli.replay;

import dev.winnow.WinnowConnection;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.wrapper.Replaying;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Takes entries from being read to having their fate, inside the replay's transaction. */
final class Delivery {
  private final Spool spool;
  private final Verdicts verdicts;
  private final Request request;
  private final Inheritance inheritance;
  private final boolean countsOrphans;

  Delivery(Spool spool, Verdicts verdicts, Request request, Options options) {
    this.spool = spool;
    this.verdicts = verdicts;
    this.request = request;
    this.inheritance = new Inheritance(request.joinStoredParents());
    this.countsOrphans = options.orphans() != Options.Orphans.IGNORE;
  }

  void run(WinnowConnection connection, Dialect dialect, Syntax syntax, Intake intake)
      throws IOException, SQLException {
    Marks marks = new Marks(connection);
    marks.lock();
    List<Entry> loadedEarlier = marks.recall(intake.entries());
    intake.obstacles().forEach(verdicts::keep);
    // Those that are not sent take part too, as they must learn of a parent's failure.
    List<Entry> open =
        intake.entries().stream()
            .filter(
                entry -> entry.table != null && entry.given == null && entry.fate != Fate.REPEAT)
            .toList();
    KeyIndex index = new KeyIndex(intake.entries(), loadedEarlier);
    boolean reusesKeys = dialect.traits().has(DatabaseTraits.Trait.REUSES_KEYS);
    Doubts doubts = new Doubts(index, verdicts, reusesKeys, request.joinStoredParents());
    findParents(open, new Kinship(index, doubts, request.joinStoredParents()));
    Inserts inserts = new Inserts(dialect, syntax, request.runExpressions());
    Sender sender = new Sender(connection, dialect, inserts, verdicts);
    for (List<Entry> wave : SendOrder.waves(open)) {
      for (Entry entry : wave) {
        offer(entry, inserts, sender);
      }
      sender.flush();
    }
    connection.unwrap(Replaying.class).completeHierarchies();
    open.forEach(inheritance::requireParentsLoaded);
    marks.write(open);
  }

  private void findParents(List<Entry> entries, Kinship kinship) throws IOException {
    for (Entry entry : entries) {
      try {
        kinship.adopt(entry, spool.record(entry));
      } catch (Unsendable why) {
        verdicts.keep(entry, why);
      }
    }
  }

  private void offer(Entry entry, Inserts inserts, Sender sender) throws IOException, SQLException {
    List<Link> broken = inheritance.broken(entry);
    if (!broken.isEmpty()) {
      verdicts.orphaned(entry, broken, countsOrphans);
    } else if (entry.fate == Fate.PENDING) {
      try {
        Map<String, Value> keys = inheritance.newKeys(entry);
        sender.add(
            inserts.of(entry, RecordedRow.of(spool.record(entry), entry.table()), keys),
            spool.size(entry.stored));
      } catch (Unsendable why) {
        verdicts.keep(entry, why);
      }
    }
  }
}
