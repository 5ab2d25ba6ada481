package dev.winnow.cli.rejects.replay;

import dev.winnow.RejectKind;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.rejects.source.RejectSource;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.DatabaseError;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the source into entries, and decides which are to be sent. */
final class RecordScanner implements RejectSource.Reader {
  private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  private static final Pattern LOAD = Pattern.compile("[\\w-]{1,36}");

  private final ReplayRequest request;
  private final Tables tables;
  private final Commits commits;
  private final UnreadValues unreadValues;
  private final RecordSpool spool;
  private final Terminal terminal;
  private final List<ReplayEntry> entries = new ArrayList<>();
  private final Map<ReplayEntry, UnsendableRecord> obstacles = new LinkedHashMap<>();
  private final Map<String, ReplayEntry> byId = new HashMap<>();
  private final Map<String, String> loads = new HashMap<>();
  private String firstId = "";
  private @Nullable ZoneId zone;

  RecordScanner(
      ReplayRequest request,
      Tables tables,
      Commits commits,
      UnreadValues unreadValues,
      RecordSpool spool,
      Terminal terminal) {
    this.request = request;
    this.tables = tables;
    this.commits = commits;
    this.unreadValues = unreadValues;
    this.spool = spool;
    this.terminal = terminal;
    this.zone = request.zone();
  }

  /** In the source's order. */
  List<ReplayEntry> entries() {
    return entries;
  }

  /** Why entries cannot be sent. That is no news for one that an earlier replay has loaded. */
  Map<ReplayEntry, UnsendableRecord> obstacles() {
    return obstacles;
  }

  /** The zone in which the rows were first bound. */
  ZoneId zone() {
    return zone == null ? ZoneId.systemDefault() : zone;
  }

  @Override
  public void spoiled(String complaint, byte[] line) throws IOException {
    terminal.warn(Terminal.printable(complaint) + " It is not sent.");
    ReplayEntry entry = new ReplayEntry("", spool.add(line));
    entry.fate = ReplayStatus.UNREADABLE;
    entries.add(entry);
  }

  @Override
  public void record(StoredReject reject) throws IOException, DatabaseError {
    identify(reject);
    UnsendableRecord unmended = mend(reject);
    ReplayEntry entry = new ReplayEntry(reject.place(), spool.add(Json.bytes(reject.json())));
    entries.add(entry);
    entry.kind = reject.kind();
    entry.position = reject.position();
    entry.load = loads.computeIfAbsent(reject.text("load"), same -> same);
    entry.uncommitted = !commits.isFinal(reject);
    entry.fate = firstFate(reject, entry);
    try {
      register(entry, reject.text("id"));
      RecordedRow row = RecordedRow.of(reject, tables.of(reject));
      entry.table = row.table();
      entry.tableId = row.table().id();
      entry.keys = RecordedKeys.of(row);
      if (unmended != null) {
        throw unmended;
      }
      if (entry.fate == ReplayStatus.PENDING
          && !reject.text("zone").isEmpty()
          && row.dependsOnZone()) {
        requireZone(reject.text("zone"));
      }
    } catch (UnsendableRecord why) {
      obstacles.put(entry, why);
    }
  }

  /**
   * Says why a file's record cannot be sent yet. Its keys must be noted even so, for its children.
   */
  private @Nullable UnsendableRecord mend(StoredReject reject) throws DatabaseError {
    try {
      unreadValues.convert(reject, tables.of(reject));
      return null;
    } catch (UnsendableRecord why) {
      return why;
    }
  }

  /** Gives a record the {@code id} and {@code load} that it lacks, for all later copies to keep. */
  private void identify(StoredReject reject) {
    String id = reject.id();
    if (id != null && ID.matcher(id).matches()) {
      reject.json().put("id", id);
      if (reject.text("load").isEmpty()) {
        firstId = firstId.isEmpty() ? id : firstId;
        // Which connection wrote it is unknown, so all such records of a file count as one load.
        reject.json().put("load", ReplayEntry.GUESSED_LOAD + firstId.substring(0, 18));
      }
    }
  }

  private ReplayStatus firstFate(StoredReject reject, ReplayEntry entry) {
    if (reject.kind() == RejectKind.DUPLICATE_PARENT
        && !reject.counted()
        && !request.includeRepeats()) {
      return ReplayStatus.REPEAT;
    }
    if (!request.filter().test(reject)) {
      return ReplayStatus.NOT_SELECTED;
    }
    return entry.uncommitted && !request.includeUncommitted()
        ? ReplayStatus.UNCOMMITTED
        : ReplayStatus.PENDING;
  }

  private void register(ReplayEntry entry, String id) throws UnsendableRecord {
    if (!ID.matcher(id).matches()) {
      throw new UnsendableRecord(
          "its id is missing or no UUID, so a second replay would not know it. Give it a new UUID in lower case.");
    }
    if (!LOAD.matcher(entry.load).matches()) {
      throw new UnsendableRecord("its load must be up to 36 letters, digits and hyphens.");
    }
    entry.id = id;
    ReplayEntry earlier = byId.put(id, entry);
    if (earlier != null) {
      earlier.id = "";
      earlier.table = null;
      earlier.tableId = null;
      obstacles.put(
          earlier,
          new UnsendableRecord(
              entry.place
                  + " has the same id, and stands for it. If they are two rows, give one a new UUID."));
    }
  }

  private void requireZone(String name) throws UnsendableRecord {
    ZoneId own;
    try {
      own = ZoneId.of(name);
    } catch (DateTimeException unknown) {
      throw new UnsendableRecord(
          "its zone is none that Java knows. Write one such as Europe/Paris.");
    }
    if (zone == null) {
      zone = own;
    } else if (!zone.getRules().equals(own.getRules())) {
      throw new UnsendableRecord(
          "its times were bound in another zone than "
              + zone
              + ". Replay again with --zone "
              + own
              + ".");
    }
  }
}
