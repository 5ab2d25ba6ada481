package dev.winnow.cli.rejects.source;

import dev.winnow.cli.command.Failure;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.reject.CommitStatus;
import dev.winnow.internal.store.Hashes;
import dev.winnow.internal.store.LongMap;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The state of each record of one source, and which records stand for the same row. A row is
 * recorded again when its load restarts, or when another load reads the same values, with a key
 * among them. Rows without one are as many as the loads that committed them, like good rows. A
 * row's last record of committed work stands for it, or else its last one.
 */
public final class RejectStates implements AutoCloseable {
  private static final RejectState[] STATES = RejectState.values();

  // By a record's id.
  private final LongMap states = new LongMap();
  private final LongMap rows = new LongMap();
  // By a row: the id of the record that stands for it, and that one's load if its work committed.
  private final LongMap standing = new LongMap();
  private final LongMap committed = new LongMap();
  // How often each load has had the same values.
  private final LongMap repeats = new LongMap();

  // By an upsert's key: the id of its last record of committed work.
  private final LongMap newest = new LongMap();
  // By a row: the id of the record that the user has chosen for it.
  private final LongMap chosen = new LongMap();

  /**
   * Reads the source once, unless it is a pipe.
   *
   * @param preferred the records that stand for their rows, whatever has come after them
   */
  public RejectStates(RejectSource source, Predicate<StoredReject> preferred)
      throws IOException, SQLException {
    if (source instanceof RejectFileSource file) {
      file.history().readStates(this::note);
      if (!file.exists()) {
        return;
      }
    }
    source.read(
        new RejectSource.Reader() {
          @Override
          public void record(StoredReject reject) {
            add(reject);
            if (preferred.test(reject)) {
              put(chosen, row(reject.text("id")), id(reject));
            }
          }

          @Override
          public void unreadable(String complaint, byte[] line) {
            // The next reading tells of it.
          }
        });
  }

  public RejectState of(StoredReject reject) {
    long state = states.get(id(reject));
    return state > 0
        ? STATES[(int) state - 1]
        : reject.json().path("dismissed").asBoolean() ? RejectState.DISMISSED : RejectState.OPEN;
  }

  public boolean isLoaded(String id) {
    long state = states.get(Hashes.of(1, id));
    return state > 0 && STATES[(int) state - 1] == RejectState.LOADED;
  }

  /** Whether another record stands for its row. */
  public boolean superseded(StoredReject reject) {
    long row = rows.get(id(reject));
    return row != 0 && (chosen.get(row) != 0 ? chosen : standing).get(row) != id(reject);
  }

  /** The same number for all records of one row. */
  public long row(String id) {
    long record = Hashes.of(1, id);
    return rows.get(record) == 0 ? record : rows.get(record);
  }

  /** Whether a later reject has its upsert's key. */
  public boolean outdated(StoredReject reject) {
    long last = newest.get(updateKey(reject));
    return last != 0 && last != id(reject);
  }

  @Override
  public void close() {
    Stream.of(states, rows, standing, committed, repeats, newest, chosen).forEach(LongMap::close);
  }

  @SuppressWarnings("EnumOrdinal") // It is read back only by this process.
  private void note(String id, RejectState state) {
    put(states, Hashes.of(1, id), state.ordinal() + 1L);
  }

  private void add(StoredReject reject) {
    boolean checkpoint = !reject.text("checkpoint").isEmpty();
    boolean ofFile = !reject.source().isEmpty();
    if (reject.id() == null || reject.text("load").isEmpty() || !(checkpoint || ofFile)) {
      return;
    }
    // A checkpoint's rows keep their load and their positions through restarts.
    long place = Hashes.of(load(reject), reject.position());
    long row = checkpoint && !ofFile ? place : row(reject, checkpoint ? place : 0);
    if (!reject.keyed() && committed.get(row) != 0 && committed.get(row) != load(reject)) {
      row = Hashes.of(row, load(reject));
    }
    boolean isCommitted =
        reject.text("commit_status").isEmpty()
            || reject.text("commit_status").equals(CommitStatus.COMMITTED.word());
    long before = checkpoint ? rows.get(place) : 0;
    if (before != 0 && before != row && committed.get(before) == 0) {
      // The restart has found other values there.
      put(standing, before, id(reject));
    }
    if (checkpoint) {
      put(rows, place, row);
    }
    put(rows, id(reject), row);
    if (isCommitted || committed.get(row) == 0) {
      put(standing, row, id(reject));
      put(committed, row, isCommitted ? load(reject) : 0);
    }
    if (isCommitted && reject.keyed() && reject.update() != null) {
      put(newest, updateKey(reject), id(reject));
    }
  }

  private static long load(StoredReject reject) {
    return Hashes.of(2, reject.text("load"));
  }

  private static long updateKey(StoredReject reject) {
    List<String> parts =
        new ArrayList<>(List.of(reject.text("database"), reject.text("schema"), reject.table()));
    RowSource.Update update = reject.update();
    if (update != null) {
      update.key().forEach(column -> parts.add(column + "=" + reject.row().path(column)));
    }
    return Hashes.of(4, parts);
  }

  /** Equal rows of one load are told apart by their number. */
  private long row(StoredReject reject, long place) {
    long values =
        Hashes.of(
            3,
            List.of(
                reject.text("database"),
                reject.text("schema"),
                reject.table(),
                reject.row().toString(),
                Objects.toString(reject.raw(), "")));
    long inLoad = Hashes.of(values, reject.text("load"));
    long atPlace = Hashes.of(inLoad, place);
    long number = place == 0 ? 0 : repeats.get(atPlace);
    if (number == 0) {
      number = repeats.get(inLoad) + 1;
      put(repeats, inLoad, number);
      put(repeats, atPlace, number);
    }
    return Hashes.of(values, number);
  }

  private static long id(StoredReject reject) {
    return Hashes.of(1, Objects.toString(reject.id(), ""));
  }

  private static void put(LongMap map, long hash, long value) {
    try {
      map.put(hash, value);
    } catch (DatabaseError noDisk) {
      throw Failure.of(noDisk);
    }
  }
}
