package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.InsertText;
import java.util.ArrayList;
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
    DatabaseTraits.KeyDelivery delivery = dialect.traits().keyDelivery();
    boolean lastRowId = delivery == DatabaseTraits.KeyDelivery.LAST_ROW_ID;
    // After an upsert, SQLite's last row id may be that of an earlier row. RETURNING is never
    // wrong.
    if (text.returning() != null || (lastRowId && !readBack.isEmpty())) {
      InsertText longer =
          text.alsoReturning(
              readBack.stream().map(column -> dialect.quote(column.name())).toList());
      boolean asKeys = delivery == DatabaseTraits.KeyDelivery.ANY_COLUMN;
      // SQLite does not promise the order of the rows that one statement returns.
      boolean splits = lastRowId && !readBack.isEmpty();
      return new ReturnPlan(
          options,
          longer,
          asKeys ? KeyRequest.GENERATED : KeyRequest.NONE,
          !asKeys,
          readBack.size(),
          false,
          splits,
          asKeys);
    }
    // The client reports no key for a row that brings its own, as each does in a replay.
    List<Column> identity =
        readBack.stream().filter(column -> column.identity() && options.answered()).toList();
    if (!asked.any()
        && (delivery == DatabaseTraits.KeyDelivery.ANY_COLUMN ? readBack : identity).isEmpty()) {
      return new ReturnPlan(options, text, KeyRequest.NONE, false, 0, false, false, true);
    }
    return switch (delivery) {
      case ANY_COLUMN -> named(options, text, asked, readBack, false);
      case STANDARD -> named(options, text, asked, identity, true);
      case LAST_ROW_ID -> new ReturnPlan(options, text, asked, false, 0, true, true, false);
      // The client counts on from the first key, which is right only if every row generates one.
      case CONSECUTIVE_IDENTITY ->
          new ReturnPlan(
              options,
              text,
              KeyRequest.GENERATED,
              false,
              0,
              true,
              text.upsert() || identity.isEmpty(),
              !text.upsert());
    };
  }

  private static ReturnPlan named(
      WriteOptions options,
      InsertText text,
      KeyRequest asked,
      List<Column> wanted,
      boolean oneByOne) {
    if (asked.any() && !asked.byName()) {
      return new ReturnPlan(options, text, asked, false, 0, false, oneByOne, !oneByOne);
    }
    List<String> names = new ArrayList<>(asked.names());
    wanted.stream()
        .map(Column::name)
        .filter(name -> asked.names().stream().noneMatch(name::equalsIgnoreCase))
        .forEach(names::add);
    KeyRequest keys = KeyRequest.of(names.toArray(String[]::new));
    return new ReturnPlan(
        options,
        text,
        keys,
        false,
        names.size() - asked.names().size(),
        false,
        oneByOne,
        !oneByOne);
  }
}
