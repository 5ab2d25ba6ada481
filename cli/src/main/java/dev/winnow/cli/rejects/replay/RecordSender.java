package dev.winnow.cli.rejects.replay;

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
final class RecordSender {
  private final RecordSpool spool;
  private final ReplayOutcomes outcomes;
  private final ReplayRequest request;
  private final Inheritance inheritance;
  private final boolean countsOrphans;

  RecordSender(RecordSpool spool, ReplayOutcomes outcomes, ReplayRequest request, Options options) {
    this.spool = spool;
    this.outcomes = outcomes;
    this.request = request;
    this.inheritance = new Inheritance(request.joinStoredParents());
    this.countsOrphans = options.orphans() != Options.Orphans.IGNORE;
  }

  void run(WinnowConnection connection, Dialect dialect, Syntax syntax, RecordScanner scanner)
      throws IOException, SQLException {
    ReplayLog log = new ReplayLog(connection);
    log.lock();
    List<ReplayEntry> loadedEarlier = log.recall(scanner.entries());
    scanner.obstacles().forEach(outcomes::keep);
    // Those that are not sent take part too, as they must learn of a parent's failure.
    List<ReplayEntry> open =
        scanner.entries().stream()
            .filter(
                entry ->
                    entry.table != null && entry.given == null && entry.fate != ReplayStatus.REPEAT)
            .toList();
    KeyIndex index = new KeyIndex(scanner.entries(), loadedEarlier);
    boolean reusesKeys = dialect.traits().has(DatabaseTraits.Trait.REUSES_KEYS);
    Doubts doubts = new Doubts(index, outcomes, reusesKeys, request.joinStoredParents());
    findParents(open, new ParentMatcher(index, doubts, request.joinStoredParents()));
    RowRebuilder rebuilder = new RowRebuilder(dialect, syntax, request.runExpressions());
    Sender sender = new Sender(connection, dialect, rebuilder, outcomes);
    for (List<ReplayEntry> wave : SendOrder.waves(open)) {
      for (ReplayEntry entry : wave) {
        offer(entry, rebuilder, sender);
      }
      sender.flush();
    }
    connection.unwrap(Replaying.class).completeHierarchies();
    open.forEach(inheritance::requireParentsLoaded);
    log.write(open);
  }

  private void findParents(List<ReplayEntry> entries, ParentMatcher matcher) throws IOException {
    for (ReplayEntry entry : entries) {
      try {
        matcher.matchParents(entry, spool.record(entry));
      } catch (UnsendableRecord why) {
        outcomes.keep(entry, why);
      }
    }
  }

  private void offer(ReplayEntry entry, RowRebuilder rebuilder, Sender sender)
      throws IOException, SQLException {
    List<Link> broken = inheritance.broken(entry);
    if (!broken.isEmpty()) {
      outcomes.orphaned(entry, broken, countsOrphans);
    } else if (entry.fate == ReplayStatus.PENDING) {
      try {
        Map<String, RecordedValue> keys = inheritance.newKeys(entry);
        sender.add(
            rebuilder.of(entry, RecordedRow.of(spool.record(entry), entry.table()), keys),
            spool.size(entry.stored));
      } catch (UnsendableRecord why) {
        outcomes.keep(entry, why);
      }
    }
  }
}
