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
  private final Options.ErrorFieldNames names;
  private final Terminal terminal;
  private final String source;

  ReplayOutcomes(
      RecordSpool spool, Options.ErrorFieldNames names, Terminal terminal, String source) {
    this.spool = spool;
    this.names = names;
    this.terminal = terminal;
    this.source = source;
  }

  /** Leaves a record as it is. One that was not to be sent needs no word. */
  void keep(ReplayEntry entry, UnsendableRecord why) {
    if (entry.fate == ReplayStatus.PENDING) {
      entry.fate = ReplayStatus.KEPT;
      terminal.warn(
          Terminal.printable(source + ": " + entry.place + " is not sent: " + why.getMessage()));
    }
  }

  /** Takes the driver's word on a row that was sent. */
  void refused(ReplayEntry entry, Reject reject) throws IOException {
    boolean merged = reject.kind() == RejectKind.DUPLICATE_PARENT && !reject.counted();
    entry.fate = merged ? ReplayStatus.MERGED : ReplayStatus.REJECTED;
    entry.given = null;
    ObjectNode verdict =
        verdict(
            reject.kind(),
            reject.counted(),
            reject.errorCodes(),
            reject.errorFields(),
            reject.errorDescriptions());
    verdict
        .put("sql_state", reject.sqlState())
        .put("vendor_code", reject.vendorCode())
        .put("constraint", reject.constraint());
    entry.verdict = spool.add(Json.bytes(verdict));
  }

  /** Rejects a row untried, for its parents. Its record then ties it to them for later replays. */
  void orphaned(ReplayEntry entry, List<Link> links, boolean counted) throws IOException {
    if (entry.fate == ReplayStatus.PENDING) {
      entry.fate = ReplayStatus.REJECTED;
    }
    List<Fault> faults = new ArrayList<>();
    for (Link link : links) {
      List<String> key = Objects.requireNonNull(entry.keys.sent(link.child(), link.parent()));
      faults.add(Fault.rejectedParent(link, key.size() == 1 ? key.get(0) : key));
    }
    ObjectNode verdict =
        verdict(
            RejectKind.PARENT_REJECTED,
            counted,
            faults.stream().map(fault -> fault.code().name()).toList(),
            faults.stream().map(fault -> String.join(",", fault.columns())).toList(),
            faults.stream().map(Fault::description).toList());
    String constraint = links.get(0).constraint();
    verdict
        .putNull("sql_state")
        .put("vendor_code", 0)
        .put("constraint", constraint.isEmpty() ? null : constraint);
    entry.verdict = spool.add(Json.bytes(verdict));
  }

  private ObjectNode verdict(
      RejectKind kind,
      boolean counted,
      List<String> codes,
      List<String> fields,
      List<String> descriptions) {
    ObjectNode verdict = Json.object().put("kind", kind.name()).put("counted", counted);
    verdict.put(names.count(), codes.size());
    descriptions.forEach(verdict.putArray(names.descriptions())::add);
    fields.forEach(verdict.putArray(names.fields())::add);
    codes.forEach(verdict.putArray(names.codes())::add);
    // An empty name leaves its field out.
    verdict.remove("");
    return verdict.put("time", Instant.now().toString());
  }
}
