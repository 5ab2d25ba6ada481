package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Matches counts and returned rows with the rows that were sent, or says that it cannot. */
final class ResultAlignment {
  private final Dialect dialect;
  private final CatalogSource catalog;
  private long identityStep;

  ResultAlignment(Dialect dialect, CatalogSource catalog) {
    this.dialect = dialect;
    this.catalog = catalog;
  }

  void settingsChanged() {
    identityStep = 0;
  }

  /**
   * Gives one result for each row of these statements.
   *
   * @param counts each statement's update count
   * @param returned the rows that came back from all of them
   */
  List<WriteResult> of(List<OutgoingInsert> inserts, int[] counts, List<WriteResult> returned)
      throws DatabaseError {
    ReturnPlan returnPlan = inserts.get(0).returnPlan();
    int rows = 0;
    int changing = 0;
    for (int i = 0; i < inserts.size(); i++) {
      rows += inserts.get(i).rows().size();
      changing += counts[i] == 0 ? 0 : inserts.get(i).rows().size();
      if (inserts.get(i).merged()
          && counts[i] > 0
          && counts[i] != inserts.get(i).rows().size()
          && returnPlan.options().answered()) {
        throw DatabaseError.unaligned();
      }
    }
    boolean firstKeysOnly =
        returnPlan.identityOnly() && returned.size() == inserts.size() && rows > inserts.size();
    boolean nothing =
        returned.isEmpty() && returnPlan.options().readBack().stream().noneMatch(Column::identity);
    boolean matters = returnPlan.reads() && returnPlan.options().answered();
    if (matters && rows > 1 && returned.size() != changing && !firstKeysOnly && !nothing) {
      throw DatabaseError.unaligned();
    }
    List<WriteResult> results = new ArrayList<>(rows);
    Iterator<WriteResult> answers = returned.iterator();
    for (int i = 0; i < inserts.size(); i++) {
      int size = inserts.get(i).rows().size();
      WriteResult answer = WriteResult.ONE;
      for (int row = 0; row < size; row++) {
        if (returnPlan.identityOnly() && row > 0 && !answer.generated().isEmpty()) {
          // A client that counts on by itself uses the step that the session had when it connected.
          if (!firstKeysOnly) {
            answers.next();
          }
          answer = next(answer);
        } else if (counts[i] != 0 || rows == 1) {
          answer = answers.hasNext() ? answers.next() : WriteResult.ONE;
        }
        long count = count(counts[i], row, size, returnPlan.text().upsert());
        results.add(
            count == 1 ? answer : new WriteResult(count, answer.generated(), answer.returned()));
      }
    }
    return results;
  }

  /**
   * The results of a COPY. A trigger may have passed over some rows, and the count does not say
   * which.
   */
  static List<WriteResult> ofCopy(int rows, long stored, boolean answered) throws DatabaseError {
    if (stored != 0 && stored != rows && answered) {
      throw DatabaseError.unaligned();
    }
    return Collections.nCopies(rows, stored == 0 ? WriteResult.NONE : WriteResult.ONE);
  }

  /**
   * A row's part of its statement's count. An upsert's may be more than one, and a trigger's none.
   */
  private static long count(int ofStatement, int row, int rows, boolean upsert) {
    if (ofStatement == rows || ((ofStatement < 0 || ofStatement > rows) && !upsert)) {
      return 1;
    }
    return row == 0 ? ofStatement : 0;
  }

  /** The key of the following row in the same statement. */
  private WriteResult next(WriteResult previous) throws DatabaseError {
    if (identityStep == 0) {
      identityStep = dialect.identityStep(catalog);
    }
    Map.Entry<Column, Object> key = previous.generated().entrySet().iterator().next();
    BigInteger sum =
        new BigInteger(key.getValue().toString()).add(BigInteger.valueOf(identityStep));
    Object value = sum.bitLength() < Long.SIZE ? (Object) sum.longValue() : sum;
    if (!(previous.returned() instanceof List<?> returned)) {
      return new WriteResult(1, Map.of(key.getKey(), value), null);
    }
    Object inClientsClass =
        ((ReturnedValue) returned.get(0)).value() instanceof BigInteger ? sum : value;
    return new WriteResult(
        1, Map.of(key.getKey(), value), List.of(new ReturnedValue(inClientsClass, null)));
  }
}
