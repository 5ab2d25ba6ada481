package dev.winnow.internal.reject;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.ledger.Receipts;
import dev.winnow.internal.ledger.SideSession;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Stores rejects in their table through a second session, so that they outlive a rollback. */
public final class TableSink implements RejectSink {
  private static final int MAX_IDS_AT_ONCE = 500;

  private final RejectTable rejects;
  private final SideSession side;
  private final String purpose;
  private final List<SideSession.Work<Boolean>> deletions = new ArrayList<>();
  private final List<String> supersededIds = new ArrayList<>();
  private boolean made;
  private boolean mayBeStored;

  public TableSink(RejectTable rejects, SideSession side) {
    this.rejects = rejects;
    this.side = side;
    this.purpose = "store rejects in " + place();
  }

  /** Makes the table, in a session that is outside any transaction. */
  public void make(Backend session) throws DatabaseError {
    if (!made) {
      rejects.ensure(session);
      made = true;
    }
  }

  /** Has a checkpoint's unfinished rejects deleted, once there is newer work to stand for them. */
  public void supersede(String load, SideSession.Work<Receipts> receipts) {
    deletions.add(
        session -> {
          rejects.deleteUnfinished(session, load, receipts.run(session));
          return true;
        });
  }

  /** The same for one record, whose row has come again. */
  public void supersede(String id) {
    supersededIds.add(id);
  }

  /** Deletes what is superseded. It must come before a commit that loads those rows. */
  public void deleteSuperseded() throws DatabaseError {
    while (!deletions.isEmpty()) {
      side.run(
          purpose,
          session -> (made || rejects.table().exists(session)) && deletions.get(0).run(session));
      deletions.remove(0);
    }
    while (!supersededIds.isEmpty()) {
      List<String> some =
          supersededIds.subList(
              Math.max(0, supersededIds.size() - MAX_IDS_AT_ONCE), supersededIds.size());
      side.run(
          purpose,
          session -> {
            if (made) {
              rejects.delete(session, some);
            }
            return made;
          });
      some.clear();
    }
  }

  @Override
  public int append(List<RejectRecord> records) throws DatabaseError {
    deleteSuperseded();
    return side.run(
        purpose,
        session -> {
          make(session);
          // A statement may have committed though its answer was lost.
          if (mayBeStored) {
            rejects.deleteFirst(session, records);
          }
          mayBeStored = true;
          int taken = rejects.insert(session, records);
          mayBeStored = false;
          return taken;
        });
  }

  @Override
  public void mark(
      RecordIds ids, CommitStatus from, CommitStatus to, @Nullable LongPredicate spared)
      throws DatabaseError {
    for (Iterator<String> all = ids.iterator(); all.hasNext(); ) {
      List<String> some = new ArrayList<>();
      while (all.hasNext() && some.size() < MAX_IDS_AT_ONCE) {
        some.add(all.next());
      }
      side.run(
          purpose,
          session -> {
            rejects.mark(session, some, from, to, spared);
            return true;
          });
    }
  }

  /** Each append has committed. */
  @Override
  public void sync() {}

  @Override
  public String place() {
    return "the table " + rejects.table().name();
  }
}
