package dev.winnow.internal.guard;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.write.Probes;
import java.time.YearMonth;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fails a load that has a date which the database takes only with day and month swapped. It has
 * then misread every earlier date whose day could be a month, and has raised no error for those.
 */
final class SwappedDateGuard implements Guard {
  private static final Pattern YEAR_LAST =
      Pattern.compile("(?<![\\w./:-])(\\d{1,2})([-/. ])(\\d{1,2})\\2(\\d{4}|\\d{2})(?![\\d./:-])");

  /** The database reads all dates of one form alike, so it is asked about one of each. */
  private record Form(boolean dayFirst, String separator, int yearDigits) {}

  private record Suspect(String sent, String swapped, TableId table, String column, String row) {}

  private final Subject load;
  private final Map<Form, Suspect> suspects = new LinkedHashMap<>();

  SwappedDateGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void rejected(Rejection rejection) {
    TableRow row = rejection.row();
    RowSource source = row.sent().source();
    if (source != null && source.raw() != null) {
      return;
    }
    DatabaseError error = rejection.why().error();
    // Only then is a list or a range sure to hold dates.
    boolean dateRefused = error != null && error.state().equals("22008");
    List<Column> columns = row.layout().columns();
    for (int i = 0; i < columns.size(); i++) {
      Column.Type type = columns.get(i).type();
      boolean dated =
          type == Column.Type.DATE
              || type == Column.Type.TIMESTAMP
              || (dateRefused && type == Column.Type.OTHER);
      // The reader of a file has its own order, and the database has not seen what that refused.
      if (dated
          && row.sent().value(i) instanceof String text
          && (source == null || !source.unread(i))) {
        for (Matcher date = YEAR_LAST.matcher(text); date.find(); ) {
          note(date, row, columns.get(i));
        }
      }
    }
  }

  @Override
  public void afterRows(TableRows rows) throws DatabaseError {
    judge();
  }

  /** A call that stops does not come to {@link #afterRows}, and may leave rows to commit. */
  @Override
  public void beforeCommit() throws DatabaseError {
    judge();
  }

  @Override
  public void transactionEnded(boolean committed) {
    suspects.clear();
  }

  private void note(Matcher date, TableRow row, Column column) {
    int first = Integer.parseInt(date.group(1));
    int second = Integer.parseInt(date.group(3));
    String year = date.group(4);
    boolean dayFirst = exists(first, second, year);
    if (dayFirst != exists(second, first, year)) {
      String separator = date.group(2);
      RowSource source = row.sent().source();
      suspects.putIfAbsent(
          new Form(dayFirst, separator, year.length()),
          new Suspect(
              date.group(),
              String.join(separator, date.group(3), date.group(1), year),
              row.table().target(),
              column.name(),
              source == null ? "position " + row.position() : "line " + source.line()));
    }
  }

  private static boolean exists(int day, int month, String year) {
    return month >= 1 && month <= 12 && YearMonth.of(Integer.parseInt(year), month).isValidDay(day);
  }

  private void judge() throws DatabaseError {
    if (suspects.isEmpty()) {
      return;
    }
    for (Map.Entry<Form, Suspect> entry : suspects.entrySet()) {
      Suspect date = entry.getValue();
      if (!takes(date.sent(), date.table()) && takes(date.swapped(), date.table())) {
        throw refusal(date, entry.getKey().dayFirst()).losingTransaction();
      }
    }
    suspects.clear();
  }

  private boolean takes(String date, TableId table) throws DatabaseError {
    Probes probes = load.context().probes();
    Sql query = Sql.of("SELECT CAST(").parameter(date).text(" AS DATE)");
    if (!probes.dialect().has(Trait.SELECT_WITHOUT_FROM)) {
      query.text(", COUNT(*) FROM " + probes.dialect().quote(table) + " WHERE 1=0");
    }
    var answer = probes.optional(() -> probes.backend().select(query));
    return answer != null && answer.get(0).get(0) != null;
  }

  private DatabaseError refusal(Suspect date, boolean dayFirst) {
    String event =
        "The date in %s of a row for %s (%s) is valid only with day and month swapped, so the database may have misread the load's other dates. Winnow rolled back the transaction"
            .formatted(date.column(), date.table().name(), date.row());
    String remedy =
        load.context().dialect().dateOrderRemedy(dayFirst)
            + ", and check any rows that were committed earlier";
    return DatabaseError.refused(event + ". " + remedy + ".").withParts(event, remedy);
  }
}
