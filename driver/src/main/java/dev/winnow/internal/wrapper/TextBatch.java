package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.JdbcRow;
import dev.winnow.internal.jdbc.KeyRequest;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A batch of texts, run in order: each stretch of inserts as one call, the rest by the vendor. */
final class TextBatch {
  private final StatementWrapper statement;
  private final List<String> texts;
  private final long[] counts;
  private int done;

  TextBatch(StatementWrapper statement, List<String> texts) {
    this.statement = statement;
    this.texts = texts;
    this.counts = new long[texts.size()];
    Arrays.fill(counts, Statement.EXECUTE_FAILED);
  }

  /**
   * Runs the batch.
   *
   * @param vendorsBatch runs what has been added to the vendor's statement
   */
  long[] run(SqlWork<long[]> vendorsBatch) throws SQLException {
    statement.inTextBatch(true);
    try {
      while (done < texts.size()) {
        List<StatementText> stretch = nextStretch();
        long[] result =
            isInsert(stretch.get(0))
                ? inserts(stretch, vendorsBatch)
                : others(stretch, vendorsBatch);
        System.arraycopy(result, 0, counts, done, Math.min(result.length, stretch.size()));
        done += stretch.size();
      }
      return counts;
    } catch (SQLException failure) {
      throw withEarlierCounts(failure);
    } finally {
      statement.inTextBatch(false);
    }
  }

  /** Recognised only now, since an earlier statement may have changed the lexical rules. */
  private List<StatementText> nextStretch() throws SQLException {
    List<StatementText> stretch = new ArrayList<>();

    for (String sql : texts.subList(done, texts.size())) {
      StatementText text = statement.context.recognise(sql, KeyRequest.NONE, false);
      if (!stretch.isEmpty()) {
        StatementText first = stretch.get(0);
        if (isInsert(first)
            ? !isInsert(text)
            : isInsert(text)
                || !first.command().plainWrite()
                || !text.command().plainWrite()
                || statement.context.watchesWrites()) {
          break;
        }
      }
      stretch.add(text);
    }
    return stretch;
  }

  private boolean isInsert(StatementText text) throws SQLException {
    InsertForm form = text.form();
    return form != null
        && statement.context.call(() -> statement.context.session().tolerates(form.table()));
  }

  private long[] inserts(List<StatementText> stretch, SqlWork<long[]> vendorsBatch)
      throws SQLException {
    List<InsertForm> forms =
        stretch.stream().map(text -> Objects.requireNonNull(text.form())).toList();
    List<JdbcRow> rows = new ArrayList<>();
    forms.forEach(form -> form.addRows(new Object[0], rows));
    return statement.interceptsBatch(rows)
        ? statement.insertBatch(rows, forms.size(), i -> forms.get(i).rowCount())
        : runByVendor(stretch, vendorsBatch);
  }

  private long[] others(List<StatementText> stretch, SqlWork<long[]> vendorsBatch)
      throws SQLException {
    for (StatementText text : stretch) {
      // This checks the rows for a strict table.
      statement.intercepted(text, new Object[0]);
    }
    return runByVendor(stretch, vendorsBatch);
  }

  private long[] runByVendor(List<StatementText> stretch, SqlWork<long[]> vendorsBatch)
      throws SQLException {
    return statement.other(
        stretch.get(0),
        1,
        new long[1],
        () -> {
          for (StatementText text : stretch.subList(1, stretch.size())) {

            statement.context.run(() -> statement.context.session().before(text.command()));
          }
          statement.vendor.clearBatch();
          for (StatementText text : stretch) {
            statement.vendor.addBatch(text.sql());
          }
          return vendorsBatch.run();
        });
  }

  private SQLException withEarlierCounts(SQLException failure) {
    long[] own =
        failure instanceof BatchUpdateException batch ? batch.getLargeUpdateCounts() : null;
    if (done == 0
        && (own == null
            || own.length == counts.length
            || !SqlStates.STOPPED.equals(failure.getSQLState()))) {
      return failure;
    }
    if (own != null) {
      System.arraycopy(own, 0, counts, done, Math.min(own.length, counts.length - done));
    }
    BatchUpdateException whole =
        new BatchUpdateException(
            failure.getMessage(),
            failure.getSQLState(),
            failure.getErrorCode(),
            counts,
            own == null ? failure : failure.getCause());
    if (failure.getNextException() != null) {
      whole.setNextException(failure.getNextException());
    }
    return whole;
  }
}
