package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.dialect.DatabaseTraits.KeyDelivery;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.InsertText;
import java.util.List;

/**
 * How to send an insert so as to get back what the application and the engine want.
 *
 * @param text the statement, perhaps returning more than the application wrote
 * @param keys what to ask of the client
 * @param query whether the rows come as a result set, and not as generated keys
 * @param appended how many columns at the end are the engine's alone
 * @param identityOnly whether the one column is the generated key, whatever it is called
 * @param splits whether each row needs a statement of its own
 * @param batches whether statements can be sent together
 */
record ReturnPlan(
    WriteOptions options,
    InsertText text,
    KeyRequest keys,
    boolean query,
    int appended,
    boolean identityOnly,
    boolean splits,
    boolean batches) {

  /** Whether anything comes back. */
  boolean reads() {
    return query || keys.any();
  }

  static ReturnPlan of(
      InsertText text, KeyRequest requested, WriteOptions options, Dialect dialect) {
    List<Column> readBack = options.readBack();
    KeyRequest asked = options.answered() ? requested : KeyRequest.NONE;
    KeyDelivery delivery = dialect.traits().keyDelivery();
    boolean anyColumn = delivery == KeyDelivery.ANY_COLUMN;
    // After an upsert, SQLite's last row id may be that of an earlier row. RETURNING is never
    // wrong, but SQLite does not promise the order of the rows that one statement returns.
    boolean rowByRow = delivery == KeyDelivery.LAST_ROW_ID && !readBack.isEmpty();
    if (text.returning() != null || rowByRow) {
      InsertText longer =
          text.alsoReturning(
              readBack.stream().map(column -> dialect.quote(column.name())).toList());
      KeyRequest keys = anyColumn ? KeyRequest.GENERATED : KeyRequest.NONE;
      return new ReturnPlan(
          options, longer, keys, !anyColumn, readBack.size(), false, rowByRow, anyColumn);
    }
    // The client reports no key for a row that brings its own, as each does in a replay.
    List<String> wanted =
        readBack.stream()
            .filter(column -> anyColumn || (column.identity() && options.answered()))
            .map(Column::name)
            .toList();
    if (!asked.any() && wanted.isEmpty()) {
      return new ReturnPlan(options, text, KeyRequest.NONE, false, 0, false, false, true);
    }
    if (delivery == KeyDelivery.STANDARD && dialect.generatedKeyLabel() != null) {
      // Such a client gives the identity alone, under a label of its own.
      KeyRequest keys = asked.any() ? asked : KeyRequest.GENERATED;
      return new ReturnPlan(options, text, keys, false, 0, true, true, false);
    }
    return switch (delivery) {
      case ANY_COLUMN, STANDARD -> {
        KeyRequest keys = asked.andColumns(wanted);
        int appended = keys.names().size() - asked.names().size();
        yield new ReturnPlan(options, text, keys, false, appended, false, !anyColumn, anyColumn);
      }
      case LAST_ROW_ID -> new ReturnPlan(options, text, asked, false, 0, true, true, false);
      case CONSECUTIVE_IDENTITY -> {
        // The client counts on from the first key, which is right only if every row generates one.
        boolean splits = text.upsert() || wanted.isEmpty();
        yield new ReturnPlan(
            options, text, KeyRequest.GENERATED, false, 0, true, splits, !text.upsert());
      }
    };
  }
}
