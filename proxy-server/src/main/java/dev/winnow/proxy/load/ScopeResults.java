package dev.winnow.proxy.load;

import dev.winnow.Reject;
import dev.winnow.RejectKind;
import dev.winnow.Report;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.reject.RejectFields;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.session.ClientCall;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.LocalScope;
import dev.winnow.proxy.load.ShownTable.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The counts and the rejects of a client's latest scope. The rejects are kept as they come, and not
 * read from where they are stored, so no client can get another's. Only the first few are kept.
 */
final class ScopeResults {
  static final List<Column> REPORT_COLUMNS =
      columns(
          "job #received #written #rejected #ignored #rolled_back #unwritten #held #passed_over #updated #strict_inserts #stops #unlisted");
  static final List<Column> REJECT_COLUMNS =
      columns(
          "#position #line kind table row error_descriptions error_fields error_codes sql_state id #unlisted");

  private static final int MAX_REJECTS = 1_000;
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_FIELD_BYTES = 16 << 10;
  private static final int BYTES_FOR_EACH = 400;

  /** One reject, at its position in the borrowing, with its fields from the second column on. */
  private record Kept(long position, List<@Nullable Object> fields) {
    long bytes() {
      return BYTES_FOR_EACH
          + fields.stream()
              .mapToLong(field -> field instanceof String text ? text.length() : 0)
              .sum();
    }
  }

  private final LoadSession session;
  private final HeapAllowance heap;
  private final List<Kept> kept = new ArrayList<>(0);
  // Those that are open, or were when the last was opened. Outermost first.
  private final List<LocalScope> scopes = new ArrayList<>(0);
  private long bytes;

  ScopeResults(LoadSession session, HeapAllowance heap) {
    this.session = session;
    this.heap = heap;
  }

  /** Lets go of the rejects of the scopes that a new one has replaced. */
  void scopeOpened(LocalScope scope) {
    scopes.removeIf(earlier -> !earlier.isOpen());
    if (scopes.isEmpty()) {
      clear();
    }
    scopes.add(scope);
  }

  void clear() {
    scopes.clear();
    kept.clear();
    bytes = 0;
  }

  /** A reject may be told of after its scope has ended, as one that a commit finds is. */
  void add(Reject reject) {
    if (scopes.isEmpty()
        || kept.size() == MAX_REJECTS
        || bytes > Math.min(MAX_BYTES, heap.journalBytes())
        || !holds(scopes.get(0), reject.position())
        || !(reject instanceof RejectRecord record)) {
      return;
    }
    RowSource source = record.source();
    Kept next =
        new Kept(
            reject.position(),
            Arrays.asList(
                source == null ? null : source.line(),
                reject.kind().name(),
                reject.table(),
                RejectFields.row(reject, MAX_FIELD_BYTES),
                RejectFields.list(reject.errorDescriptions(), MAX_FIELD_BYTES),
                RejectFields.list(reject.errorFields(), MAX_FIELD_BYTES),
                RejectFields.list(reject.errorCodes(), MAX_FIELD_BYTES),
                reject.sqlState(),
                record.origin().id()));
    kept.add(next);
    bytes += next.bytes();
  }

  ShownTable report() throws DatabaseError {
    LocalScope scope = latest();
    Report report = scope.report();
    List<@Nullable Object> row =
        Arrays.asList(
            scope.options().job(),
            report.received(),
            report.written(),
            report.rejected(),
            report.ignored(),
            report.rolledBack(),
            report.unwritten(),
            report.held(),
            report.passedOver(),
            report.updated(),
            report.strictInserts(),
            report.stops(),
            recorded(report) - listed(scope).size());
    return new ShownTable(List.of(row), null);
  }

  ShownTable rejects() throws DatabaseError {
    LocalScope scope = latest();
    List<Kept> listed = listed(scope);
    long unlisted = recorded(scope.report()) - listed.size();
    List<List<@Nullable Object>> rows = new ArrayList<>(listed.size());
    for (Kept reject : listed) {
      List<@Nullable Object> row = new ArrayList<>(REJECT_COLUMNS.size());
      row.add(reject.position() - scope.firstPosition() + 1);
      row.addAll(reject.fields());
      row.add(unlisted);
      rows.add(row);
    }
    return new ShownTable(
        rows,
        unlisted == 0
            ? null
            : "This list lacks %d of the scope's %d rejects. The proxy's rejects hold them all."
                .formatted(unlisted, unlisted + listed.size()));
  }

  private LocalScope latest() throws DatabaseError {
    LocalScope scope = session.localScope();
    if (scope == null) {
      throw DatabaseError.refused(
          "This connection has had no scope since it was opened or reset. Open one in the load's transaction, and ask before the connection goes back to its pool.");
    }
    try (ClientCall telling = session.beginCall()) {
      session.storeRejects();
    }
    return scope;
  }

  private List<Kept> listed(LocalScope scope) {
    return kept.stream()
        .filter(reject -> reject.position() >= scope.firstPosition())
        .sorted(Comparator.comparingLong(Kept::position))
        .toList();
  }

  private static boolean holds(LocalScope scope, long position) {
    return position >= scope.firstPosition()
        && (scope.isOpen() || position < scope.firstPosition() + scope.report().received());
  }

  private static long recorded(Report report) {
    return Stream.of(RejectKind.values()).mapToLong(report::recorded).sum();
  }

  /** A # marks a column of numbers. */
  private static List<Column> columns(String names) {
    return Stream.of(names.split(" "))
        .map(name -> new Column(name.replace("#", ""), name.startsWith("#")))
        .toList();
  }
}
