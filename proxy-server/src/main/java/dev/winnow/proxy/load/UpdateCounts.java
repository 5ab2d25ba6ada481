package dev.winnow.proxy.load;

import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.statement.TextInsert;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * The count that an insert reports: the rows that it wrote, but for two ORMs that the truth would
 * mislead. The wire does not show who calls, so they are known by their spelling.
 *
 * @param jdbcClient whether the login shows the client to be a JDBC driver
 */
record UpdateCounts(boolean jdbcClient) {
  // It takes 0 for a lost write.
  private static final Pattern HIBERNATE =
      Pattern.compile("(?:/\\*[^*]*+\\*/ )?insert into \\S++ \\(\\S+\\) (?i:values)");
  // On MySQL it cuts the list of keys that it has made to the count.
  private static final Pattern DRIZZLE =
      Pattern.compile("insert into `\\S++ \\(`[^()]++\\) values \\(");

  /**
   * For the rows of one statement, from one index up to another. No protocol has a negative count.
   *
   * @param ifSkipped the option {@code skippedRowCount}
   */
  long of(InsertResult result, int from, int to, OptionalInt ifSkipped) {
    long written = Math.max(0, result.updateCount(from, to, ifSkipped.orElse(0)));
    if (written == to - from
        || ifSkipped.isPresent()
        || !(result.row(from).sent().insert() instanceof TextInsert<?> insert)
        || insert.upsert()) {
      return written;
    }
    boolean known = (jdbcClient ? HIBERNATE : DRIZZLE).matcher(insert.text().sql()).lookingAt();
    return !known ? written : jdbcClient ? Math.max(1, written) : to - from;
  }
}
