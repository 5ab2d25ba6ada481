package dev.winnow.internal.checkpoint;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.Identifier;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the application was told of a row, for a restart to tell it again. Keys are kept by their
 * column's name, and all else under names that no column can have.
 */
final class StoredAnswers {
  private static final String COUNT = "\0count";
  private static final String NOT_STORED = "\0skipped";
  private static final String IDENTICAL = "\0same";
  private static final String NO_ROW = "\0none";
  private static final String RETURNED = "\0#";

  private StoredAnswers() {}

  /** All that cannot be told from the row as it was sent. */
  static Map<String, @Nullable Object> of(LoadContext context, InsertResult call, int index) {
    TableRow row = call.row(index);
    WriteResult result = call.result(index);
    boolean identical = call.passedOver(index);
    boolean returnsRows = row.sent().insert().returnsRows();
    boolean usual = result == null ? !call.held(index) : result.count() == 1 && call.stored(index);
    if (usual && !identical && !returnsRows && row.learned().isEmpty()) {
      return Map.of();
    }
    Map<String, @Nullable Object> answer = new LinkedHashMap<>(2);
    if (returnsRows
        || row.table().pointedTo()
        || row.sent().sameStatement(call.row(call.size() - 1).sent())) {
      row.learned().forEach((column, value) -> answer.put(column.name(), value));
    }
    if (identical) {
      answer.put(IDENTICAL, null);
    } else if (!usual && result != null && call.stored(index)) {
      answer.put(COUNT, result.count());
    } else if (!usual) {
      answer.put(NOT_STORED, null);
    }
    if (returnsRows && result != null) {
      addReturned(context, row, result, answer);
    }
    return answer;
  }

  /** Teaches a row that is passed over its keys. */
  static void learnKeys(LoadContext context, TableRow row, Entry entry) throws DatabaseError {
    for (Map.Entry<String, @Nullable Object> told : entry.answer().entrySet()) {
      String name = told.getKey();
      Column column = name.startsWith("\0") ? null : row.table().column(new Identifier(name, true));
      if (column != null) {
        row.learn(column, told.getValue());
        if (entry.fate() != Entry.Fate.WRITTEN) {
          context.generatedKeys().given(row, column, told.getValue());
        }
      }
    }
  }

  /** The database's answer as it was; null if the row was left out. */
  static @Nullable WriteResult result(Entry entry) {
    Map<String, @Nullable Object> answer = entry.answer();
    if (entry.fate() != Entry.Fate.WRITTEN) {
      return null;
    }
    Map<Integer, @Nullable Object> returned = new HashMap<>(0);
    answer.forEach(
        (name, value) -> {
          if (name.startsWith(RETURNED)) {
            returned.put(Integer.valueOf(name.substring(RETURNED.length())), value);
          }
        });
    return new WriteResult(
        answer.get(COUNT) instanceof Long count ? count : 1,
        Map.of(),
        answer.containsKey(NO_ROW) ? null : new WriteResult.Restored(returned));
  }

  /** Whether the row was left out because it equals a stored one. */
  static boolean identical(Entry entry) {
    return entry.answer().containsKey(IDENTICAL);
  }

  static boolean stored(Entry entry) {
    return entry.fate() == Entry.Fate.WRITTEN && !entry.answer().containsKey(NOT_STORED);
  }

  /** Whether the row went into its table, and not by way of a trigger into another or none. */
  static boolean addedRow(Entry entry) {
    return stored(entry) && !Long.valueOf(0).equals(entry.answer().get(COUNT));
  }

  private static void addReturned(
      LoadContext context, TableRow row, WriteResult result, Map<String, @Nullable Object> answer) {
    if (result.returned() == null && result.generated().isEmpty()) {
      answer.put(NO_ROW, null);
    }
    List<WriteResult.Cell> cells = context.backend().returned(row.sent(), result);
    for (int i = 0; i < cells.size(); i++) {
      WriteResult.Cell cell = cells.get(i);
      Column column =
          cell.column() == null
              ? row.table().identity()
              : row.table().column(new Identifier(cell.column(), true));
      if (column == null || !same(row.value(column), cell.value())) {
        answer.put(RETURNED + i, cell.value());
      }
    }
  }

  private static boolean same(@Nullable Object sent, @Nullable Object returned) {
    return Objects.deepEquals(sent, returned)
        || (sent instanceof Long key
            && (returned instanceof Integer || returned instanceof BigInteger)
            && key == ((Number) returned).longValue());
  }
}
