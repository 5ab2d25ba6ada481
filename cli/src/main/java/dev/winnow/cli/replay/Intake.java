package dev.winnow.cli.replay;

import dev.winnow.RejectKind;
import dev.winnow.cli.Terminal;
import dev.winnow.cli.records.Json;
import dev.winnow.cli.records.Source;
import dev.winnow.cli.records.StoredReject;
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
final class Intake implements Source.Reader {
  private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  private static final Pattern LOAD = Pattern.compile("[\\w-]{1,36}");

  private final Request request;
  private final Tables tables;
  private final Commits commits;
  private final Mending mending;
  private final Spool spool;
  private final Terminal terminal;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<Entry, Unsendable> obstacles = new LinkedHashMap<>();
  private final Map<String, Entry> byId = new HashMap<>();
  private final Map<String, String> loads = new HashMap<>();
  private String firstId = "";
  private @Nullable ZoneId zone;

  Intake(
      Request request,
      Tables tables,
      Commits commits,
      Mending mending,
      Spool spool,
      Terminal terminal) {
    this.request = request;
    this.tables = tables;
    this.commits = commits;
    this.mending = mending;
    this.spool = spool;
    this.terminal = terminal;
    this.zone = request.zone();
  }

  /** In the source's order. */
  List<Entry> entries() {
    return entries;
  }

  /** Why entries cannot be sent. That is no news for one that an earlier replay has loaded. */
  Map<Entry, Unsendable> obstacles() {
    return obstacles;
  }

  /** The zone in which the rows were first bound. */
  ZoneId zone() {
    return zone == null ? ZoneId.systemDefault() : zone;
  }

  @Override
  public void spoiled(String complaint, byte[] line) throws IOException {
    terminal.warn(Terminal.printable(complaint) + " It is not sent.");
    Entry entry = new Entry("", spool.add(line));
    entry.fate = Fate.SPOILED;
    entries.add(entry);
  }

  @Override
  public void record(StoredReject reject) throws IOException, DatabaseError {
    identify(reject);
    Unsendable unmended = mend(reject);
    Entry entry = new Entry(reject.place(), spool.add(Json.bytes(reject.json())));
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
      entry.keys = Keys.of(row);
      if (unmended != null) {
        throw unmended;
      }
      if (entry.fate == Fate.PENDING && !reject.text("zone").isEmpty() && row.dependsOnZone()) {
        requireZone(reject.text("zone"));
      }
    } catch (Unsendable why) {
      obstacles.put(entry, why);
    }
  }

  /**
   * Says why a file's record cannot be sent yet. Its keys must be noted even so, for its children.
   */
  private @Nullable Unsendable mend(StoredReject reject) throws DatabaseError {
    try {
      mending.convert(reject, tables.of(reject));
      return null;
    } catch (Unsendable why) {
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
        reject.json().put("load", Entry.GUESSED_LOAD + firstId.substring(0, 18));
      }
    }
  }

  private Fate firstFate(StoredReject reject, Entry entry) {
    if (reject.kind() == RejectKind.DUPLICATE_PARENT
        && !reject.counted()
        && !request.includeRepeats()) {
      return Fate.REPEAT;
    }
    if (!request.filter().test(reject)) {
      return Fate.NOT_SELECTED;
    }
    return entry.uncommitted && !request.includeUncommitted() ? Fate.UNCOMMITTED : Fate.PENDING;
  }

  private void register(Entry entry, String id) throws Unsendable {
    if (!ID.matcher(id).matches()) {
      throw new Unsendable(
          "its id is missing or no UUID, so a second replay would not know it. Give it a new UUID in lower case.");
    }
    if (!LOAD.matcher(entry.load).matches()) {
      throw new Unsendable("its load must be up to 36 letters, digits and hyphens.");
    }
    entry.id = id;
    Entry earlier = byId.put(id, entry);
    if (earlier != null) {
      earlier.id = "";
      earlier.table = null;
      earlier.tableId = null;
      obstacles.put(
          earlier,
          new Unsendable(
              entry.place
                  + " has the same id, and stands for it. If they are two rows, give one a new UUID."));
    }
  }

  private void requireZone(String name) throws Unsendable {
    ZoneId own;
    try {
      own = ZoneId.of(name);
    } catch (DateTimeException unknown) {
      throw new Unsendable("its zone is none that Java knows. Write one such as Europe/Paris.");
    }
    if (zone == null) {
      zone = own;
    } else if (!zone.getRules().equals(own.getRules())) {
      throw new Unsendable(
          "its times were bound in another zone than "
              + zone
              + ". Replay again with --zone "
              + own
              + ".");
    }
  }
}
