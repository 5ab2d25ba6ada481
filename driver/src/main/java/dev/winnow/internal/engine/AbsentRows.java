package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import dev.winnow.internal.skipped.SkippedRows.NamedKey;
import dev.winnow.internal.write.SoughtKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Finds the keys by which a program could name a row that is not in its table, and judges rows that
 * point to them.
 */
public record AbsentRows(LoadContext context, Hierarchies hierarchies) {
  /**
   * All such keys of a row.
   *
   * @param generated the columns that the database would have filled
   * @param reported the keys that the session reports for it
   * @param tried whether a stored row may have been found to spell its key in another way
   */
  public List<NamedKey> keys(
      TableRow row, List<Column> generated, Map<Column, Object> reported, boolean tried)
      throws DatabaseError {
    List<NamedKey> keys = new ArrayList<>(2);
    for (KeySpace space : context.skippedRows().spaces(row.table())) {
      Column first = space.columns().get(0);
      Object lastKey = reported.get(first);
      if (lastKey != null && space.columns().size() == 1) {
        keys.add(new NamedKey(space, row.layout().keyValues().normal(lastKey, first)));
      }
      // A zero that asked for a generated key is no key of this row.
      boolean keyed =
          generated.isEmpty()
              || space.columns().stream()
                  .allMatch(
                      column -> !generated.contains(column) || row.learned().containsKey(column));
      Object key = keyed ? row.key(space) : null;
      if (key != null && tried && row.table().linkedKeys().contains(space)) {
        key = new KeySpellings(context, hierarchies).stored(row, space, key);
      }
      if (key != null) {
        keys.add(new NamedKey(space, key));
      }
    }
    return keys;
  }

  /** Skips the keys of a row that a checkpoint has as rejected. */
  public void passedOver(TableRow row, List<Column> generated, Map<Column, Object> reported)
      throws DatabaseError {
    beforeRows(row.table());
    context.skippedRows().rejected(row, keys(row, generated, reported, true), true);
  }

  /**
   * Notes a key of a row that equals a stored one, and says whether it leads to that row. If not,
   * it is a placeholder.
   */
  public boolean identical(TableRow row, List<Column> generated, NamedKey named)
      throws DatabaseError {
    boolean ofStoredRow =
        Collections.disjoint(named.space().columns(), generated)
            || (context.generatedKeys().tellsStored(row)
                && named.key().equals(row.key(named.space())));
    context.skippedRows().identical(row, named, ofStoredRow);
    return ofStoredRow;
  }

  /** Skips the keys of those rows of a call that its stop has kept from being tried. */
  public void stopped(List<TableRow> rows) throws DatabaseError {
    for (TableRow row : rows) {
      if (!context.skippedRows().settled(row)) {
        context
            .skippedRows()
            .unwritten(row, keys(row, context.generatedKeys().of(row), Map.of(), false));
      }
    }
  }

  /** Finds the rejected rows that meant the stored one, whose children may then join it. */
  public void compare() throws DatabaseError {
    context
        .skippedRows()
        .compare(
            (row, named) -> {
              KeyHolder holder = hierarchies.find(named.space(), named.key());
              if (holder != null && holder.state() == KeyHolder.State.REJECTED) {
                hierarchies.overwrite(
                    named.space(), named.key(), holder.as(KeyHolder.State.MERGED));
              }
            });
  }

  void beforeRows(Table table) throws DatabaseError {
    if (context.skippedRows().mustCompareBefore(table)) {
      compare();
    }
  }

  /**
   * Whether a row must be left out for the parent that it points to. The call fails if another
   * borrowing has skipped that key, and the row would join a stored one.
   */
  boolean parentSkipped(TableRow row, Link link, Object key) throws DatabaseError {
    if (row.strict() && context.options().allowsDependentWrites()) {
      return false;
    }
    KeyHolder holder = hierarchies.find(link.parent(), key);
    if (holder != null && holder.state() == KeyHolder.State.ACCEPTED) {
      return context.skippedKeys().skippedHere(link.parent(), key);
    }
    return switch (context.skippedKeys().standing(link.parent(), key)) {
      case FREE -> false;
      case SKIPPED -> true;
      case RESENT -> !statesUniqueKey(row);
      case SKIPPED_ELSEWHERE -> {
        // An engine sends each table through its own connection, and no retry would help.
        if (context.options().orphans() == Options.Orphans.FAIL && !row.strict()) {
          yield !context.options().allowsDependentWrites() || !isStored(row, link, key);
        }
        refuseIfStored(
            row,
            link,
            key,
            "that Winnow left out on another connection",
            "Send parents and children through one connection or under one run");
        yield false;
      }
      case UNREAD -> {
        if (!context.skippedRows().keptByStop(link.parent(), key)) {
          refuseIfStored(
              row,
              link,
              key,
              "that the last stop may have left unread",
              "Load the parents again first");
        }
        yield false;
      }
    };
  }

  /** Without one, a child that is stored already would be stored twice. */
  private boolean statesUniqueKey(TableRow row) {
    List<Column> generated = context.generatedKeys().of(row);
    return row.table().uniqueKeys().stream()
        .map(UniqueKey::space)
        .anyMatch(
            space ->
                row.key(space) != null && space.columns().stream().noneMatch(generated::contains));
  }

  private void refuseIfStored(TableRow row, Link link, Object key, String cause, String remedy)
      throws DatabaseError {
    if (row.strict()
        || context.options().allowsDependentWrites()
        || context.skippedRows().wrote(link.parent(), key)) {
      return;
    }
    if (isStored(row, link, key) && !context.identicalRows().isStored(row)) {
      throw DatabaseError.refused(
          "Row %d, for %s, points by (%s) to a row for %s %s, and would join the stored row that has the same key. %s, or set dependentWrites=allow."
              .formatted(
                  row.position(),
                  row.table().id().name(),
                  String.join(", ", link.child().names()),
                  link.parent().table().name(),
                  cause,
                  remedy));
    }
  }

  /** Whether the row's parent is stored, or may be. */
  private boolean isStored(TableRow row, Link link, Object key) throws DatabaseError {
    Map<Object, List<Object>> found =
        context.keys().findIfAllowed(link.parent(), List.of(new SoughtKey(row, link.child(), key)));
    return found == null || !found.isEmpty();
  }
}
