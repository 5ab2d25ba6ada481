package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.Reject;
import dev.winnow.RejectKind;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.write.Fault;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Notes what becomes of records that are not loaded, and tells the user of those that are kept. */
final class ReplayOutcomes {
  private final RecordSpool spool;
  private final boolean countsOrphans;
  private final Terminal terminal;
  private final String source;

  ReplayOutcomes(RecordSpool spool, Options options, Terminal terminal, String source) {
    this.spool = spool;
    this.countsOrphans = options.orphans() != Options.Orphans.IGNORE;
    this.terminal = terminal;
    this.source = source;
  }

  /** Leaves a record as it is. One that was not to be sent needs no word. */
  void keep(ReplayEntry entry, UnsendableRecord why) {
    if (entry.keep()) {
      terminal.warn(
          Terminal.printable(source + ": " + entry.place() + " is not sent: " + why.getMessage()));
    }
  }

  /** Takes the driver's word on a row that was sent. */
  void rejected(ReplayEntry entry, Reject reject) throws IOException {
    boolean merged = reject.kind() == RejectKind.DUPLICATE_PARENT && !reject.counted();

    ObjectNode changes =
        changes(
            reject.kind(),
            reject.counted(),
            reject.errorCodes(),
            reject.errorFields(),
            reject.errorDescriptions());
    changes
        .put("sql_state", reject.sqlState())
        .put("vendor_code", reject.vendorCode())
        .put("constraint", reject.constraint());
    entry.recordAnew(merged ? ReplayStatus.MERGED : ReplayStatus.REJECTED, spool.add(changes));
  }

  /** Rejects a row untried, for its parents. Its record then ties it to them for later replays. */
  void orphaned(ReplayEntry entry, List<Link> links) throws IOException {
    List<Fault> faults = new ArrayList<>();
    for (Link link : links) {
      List<String> key = Objects.requireNonNull(entry.keys().sent(link.child(), link.parent()));
      faults.add(Fault.rejectedParent(link, key.size() == 1 ? key.get(0) : key));
    }
    ObjectNode changes =
        changes(
            RejectKind.PARENT_REJECTED,
            countsOrphans,
            faults.stream().map(fault -> fault.code().name()).toList(),
            faults.stream().map(fault -> String.join(",", fault.columns())).toList(),
            faults.stream().map(Fault::description).toList());
    String constraint = links.get(0).constraint();
    changes
        .putNull("sql_state")
        .put("vendor_code", 0)
        .put("constraint", constraint.isEmpty() ? null : constraint);
    entry.recordAnew(
        entry.status() == ReplayStatus.PENDING ? ReplayStatus.REJECTED : entry.status(),
        spool.add(changes));
  }

  private ObjectNode changes(
      RejectKind kind,
      boolean counted,
      List<String> codes,
      List<String> fields,
      List<String> descriptions) {
    Options.ErrorFieldNames names = spool.names();
    ObjectNode changes = Json.object().put("kind", kind.name()).put("counted", counted);
    changes.put(names.count(), codes.size());
    descriptions.forEach(changes.putArray(names.descriptions())::add);
    fields.forEach(changes.putArray(names.fields())::add);
    codes.forEach(changes.putArray(names.codes())::add);
    // An empty name leaves its field out.
    changes.remove("");
    return changes.put("time", Instant.now().toString());
  }
}
