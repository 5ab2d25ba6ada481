package dev.winnow.cli.rejects.replay;

import dev.winnow.RejectKind;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTables;
import dev.winnow.cli.rejects.source.RejectSource;
import dev.winnow.cli.rejects.source.RejectState;
import dev.winnow.cli.rejects.source.RejectStates;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.CommitStatus;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the source into entries, and decides which are to be sent. */
final class RecordScanner implements RejectSource.Reader {
  private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  private static final Pattern LOAD = Pattern.compile("[\\w-]{1,36}");

  private final ReplayRequest request;
  private final RejectStates states;
  private final TargetTables tables;
  private final RecordSpool spool;
  private final Terminal terminal;
  private final List<ReplayEntry> entries = new ArrayList<>();
  private final Map<ReplayEntry, UnsendableRecord> obstacles = new LinkedHashMap<>();
  private final Map<String, ReplayEntry> byId = new HashMap<>();
  private final Map<List<String>, Optional<TargetTable>> tablesByName = new HashMap<>();
  private final Map<String, String> loads = new HashMap<>();
  private final Map<Map<String, String>, Map<String, String>> settings = new HashMap<>();
  private final RecordedWork work;
  private boolean anyOfThisDatabase;
  private @Nullable String mismatch;
  private String firstId = "";
  private @Nullable ZoneId zone;

  RecordScanner(
      ReplayRequest request,
      RejectStates states,
      DirectConnection connection,
      Options options,
      RecordSpool spool,
      Terminal terminal)
      throws DatabaseError {
    this.request = request;
    this.states = states;
    this.tables = new TargetTables(connection, connection.schema(options), options);
    this.work = new RecordedWork(connection);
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

  /** Fails if records name another database, and none names this one. */
  void requireOwnDatabase() {
    if (mismatch != null && !anyOfThisDatabase) {
      throw Failure.fatal(
          Terminal.printable(mismatch)
              + " Nothing was sent. Give the load's own --url, or pass --other-database.");
    }
  }

  /** The zone in which the rows were first bound. */
  ZoneId zone() {
    return zone == null ? ZoneId.systemDefault() : zone;
  }

  @Override
  public void unreadable(String complaint, byte[] line) throws IOException {
    terminal.warn(Terminal.printable(complaint) + " It is not sent.");
    entries.add(
        new ReplayEntry(
            "", spool.file().add(line), ReplayEntry.Origin.UNKNOWN, ReplayStatus.UNREADABLE));
  }

  @Override
  public void record(StoredReject reject) throws IOException {
    boolean superseded = states.superseded(reject);
    identify(reject);
    Map<String, Boolean> mended =
        request.mended() == null ? Map.of() : request.mended().mend(reject);
    UnsendableRecord unconverted = convert(reject, mended);
    String load = loads.computeIfAbsent(reject.text("load"), same -> same);
    CommitStatus commitStatus = work.commitStatus(reject);
    boolean uncommitted = commitStatus == CommitStatus.TENTATIVE;
    anyOfThisDatabase |= !reject.text("database").isEmpty() && !work.foreign(reject);
    ReplayEntry entry =
        new ReplayEntry(
            reject.place(),
            spool.add(reject.json()),
            new ReplayEntry.Origin(
                load,
                reject.position(),
                reject.kind(),
                uncommitted,
                settings.computeIfAbsent(reject.settings(), same -> same)),
            superseded ? ReplayStatus.SUPERSEDED : firstStatus(reject, commitStatus));
    entries.add(entry);
    try {
      register(entry, reject.text("id"));
      RecordedRow row = RecordedRow.of(reject, table(reject));
      entry.match(row);
      if (unconverted != null) {
        throw unconverted;
      }
      if (entry.status() == ReplayStatus.PENDING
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
  private @Nullable UnsendableRecord convert(StoredReject reject, Map<String, Boolean> mended) {
    try {
      UnreadValues.convert(reject, table(reject), mended);
      return null;
    } catch (UnsendableRecord why) {
      return why;
    }
  }

  private TargetTable table(StoredReject reject) throws UnsendableRecord {
    String schema = reject.text("schema");
    // What was in the load's default schema goes to this one, and not back to where it came from.
    boolean moves = work.foreign(reject) && reject.text("database").endsWith("/" + schema);
    List<String> name =
        schema.isEmpty() || moves ? List.of(reject.table()) : List.of(schema, reject.table());
    TargetTable table =
        tablesByName
            .computeIfAbsent(name, same -> Optional.ofNullable(tables.find(name, true)))
            .orElse(null);
    if (table == null) {
      throw new UnsendableRecord(
          "this user sees no table %s. Check --url, or correct the record's table and schema."
              .formatted(Terminal.shortened(String.join(".", name), 200)));
    }
    return tables.requireTolerant(table, UnsendableRecord::new);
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

  private ReplayStatus firstStatus(StoredReject reject, CommitStatus commitStatus) {
    if (states.of(reject) == RejectState.DISMISSED) {
      return ReplayStatus.DISMISSED;
    }
    if (reject.kind() == RejectKind.DUPLICATE_PARENT
        && !reject.counted()
        && !request.includeRepeats()) {
      return ReplayStatus.REPEAT;
    }
    if (!request.filter().test(reject) || (request.recycles() && states.outdated(reject))) {
      return ReplayStatus.NOT_SELECTED;
    }
    if (work.foreign(reject) && !request.otherDatabase()) {
      mismatch =
          mismatch != null
              ? mismatch
              : "%s: %s was rejected by the database %s, and --url names %s."
                  .formatted(
                      request.source().name(),
                      reject.place(),
                      Terminal.shortened(reject.text("database"), 300),
                      work.database(reject));
      return ReplayStatus.OTHER_DATABASE;
    }
    if (commitStatus == CommitStatus.COMMITTED || request.includeUncommitted()) {
      return ReplayStatus.PENDING;
    }
    if (commitStatus == CommitStatus.ABANDONED) {
      return request.includeStopped() ? ReplayStatus.PENDING : ReplayStatus.STOPPED;
    }
    return reject.text("commit").isEmpty()
        ? ReplayStatus.UNCOMMITTED
        : ReplayStatus.LEFT_TO_RESTART;
  }

  private void register(ReplayEntry entry, String id) throws UnsendableRecord {
    if (!ID.matcher(id).matches()) {
      throw new UnsendableRecord(
          "its id is missing or no UUID, so a second replay would not know it. Give it a new UUID in lower case.");
    }
    if (!LOAD.matcher(entry.origin().load()).matches()) {
      throw new UnsendableRecord("its load must be up to 36 letters, digits and hyphens.");
    }
    entry.identify(id);
    ReplayEntry earlier = byId.put(id, entry);
    if (earlier != null) {
      earlier.supersede();
      obstacles.put(
          earlier,
          new UnsendableRecord(
              entry.place()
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
          "its times were bound in another zone than %s. Replay again with --zone %s."
              .formatted(zone, own));
    }
  }
}
