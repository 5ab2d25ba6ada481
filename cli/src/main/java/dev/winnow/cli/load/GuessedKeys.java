package dev.winnow.cli.load;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Guards the children of a table whose files have no column for its generated number. They can know
 * their parents only by the places in those files, so the keys must have come out as 1, 2, 3 and so
 * on. A rejected parent, an older row or a counter that has moved on would each shift them.
 */
final class GuessedKeys {
  private record Parent(TableFile file, Field key) {}

  private final DirectConnection connection;
  private final LoadCounts counts;
  private final List<TableFile> files = new ArrayList<>();
  // Those that have yet to be checked.
  private final List<Parent> parents = new ArrayList<>();
  private final Map<Parent, TargetTable> childTables = new LinkedHashMap<>();

  GuessedKeys(DirectConnection connection, LoadCounts counts) {
    this.connection = connection;
    this.counts = counts;
  }

  void watch(List<TableFile> files) {
    this.files.addAll(files);
    for (TableFile file : files) {
      for (Field key : file.table().generatedKeys()) {
        if (key.numeric()
            && files.stream()
                .noneMatch(
                    other -> other.table().equals(file.table()) && other.mayState(key.column()))) {
          parents.add(new Parent(file, key));
        }
      }
    }
  }

  /**
   * Refuses a reject among the parents of a table that a later load fills. That load cannot tell,
   * and by then the parents are committed.
   */
  void checkForLater(TargetTable child) {
    for (Link link : child.table().constraints()) {
      for (Parent parent : parents) {
        if (isNamedBy(parent, link) && counts.firstRejectedLine(parent.file().table()) > 0) {
          throw refusal(parent, child);
        }
      }
    }
  }

  /** Whether a reject may have shifted keys that no row of this load has named. */
  boolean anyShifted() {
    return parents.stream().anyMatch(parent -> counts.firstRejectedLine(parent.file().table()) > 0);
  }

  /** Comes before each batch is sent. */
  void check(List<InputRow> batch) throws SQLException {
    TargetTable child = batch.get(0).shape().target();
    for (Link link : child.table().constraints()) {
      for (Parent parent : parents) {
        int part = link.parent().names().indexOf(parent.key().name());
        if (isNamedBy(parent, link)
            && batch.stream()
                .anyMatch(
                    row ->
                        mayBeGuessed(row.value(link.child().columns().get(part)), link, child))) {
          childTables.putIfAbsent(parent, child);
        }
      }
    }
    for (Parent parent : List.copyOf(childTables.keySet())) {
      // A table's rows come together, so those that have begun are all there.
      if (!parent.file().table().equals(child)) {
        check(parent);
      }
    }
  }

  /** Comes after the last batch, as children in a cycle of links may come before their parents. */
  void checkRest() throws SQLException {
    for (Parent parent : List.copyOf(childTables.keySet())) {
      check(parent);
    }
  }

  /** A table's own new rows often point to stored ones. A number beyond its files is no place. */
  private boolean mayBeGuessed(@Nullable Object key, Link link, TargetTable child) {
    if (!link.self() || !(key instanceof Number number)) {
      return key != null;
    }
    long places = 0;
    try {
      for (TableFile file : files) {
        places += file.table().equals(child) ? file.maxRecords() : 0;
      }
    } catch (IOException failure) {
      throw Failure.of(failure);
    }
    return number.longValue() <= places;
  }

  private void check(Parent parent) throws SQLException {
    TargetTable table = parent.file().table();
    long rows = counts.read(table);
    if (rows == 0) {
      return;
    }
    if (!numberedFromOne(parent, rows)) {
      throw refusal(parent, Objects.requireNonNull(childTables.get(parent)));
    }
    parents.remove(parent);
    childTables.remove(parent);
  }

  private boolean numberedFromOne(Parent parent, long rows) throws SQLException {
    Dialect dialect = connection.dialect();
    String query =
        "SELECT MIN(%1$s), MAX(%1$s), COUNT(*) FROM %2$s"
            .formatted(
                dialect.quote(parent.key().name()),
                dialect.quote(parent.file().table().table().id()));
    try (Statement statement = connection.jdbc().createStatement();
        ResultSet keys = statement.executeQuery(query)) {
      return keys.next()
          && keys.getLong(1) == 1
          && keys.getLong(2) == rows
          && keys.getLong(3) == rows
          && counts.firstRejectedLine(parent.file().table()) == 0;
    }
  }

  private static boolean isNamedBy(Parent parent, Link link) {
    return link.parent().names().contains(parent.key().name())
        && link.parent().table().equals(parent.file().table().table().id());
  }

  private Failure refusal(Parent parent, TargetTable child) {
    TargetTable table = parent.file().table();
    long line = counts.firstRejectedLine(table);
    return Failure.fatal(
        "%s has no column for %s, so rows of %s can name their parents only by their places in it. But %s, so they would get the wrong ones. The transaction was rolled back. Put %s in the file, or nest the children in JSON Lines. If they do name the database's keys, give -o dependentWrites=allow."
            .formatted(
                parent.file().name(),
                parent.key().name(),
                child.name(),
                line > 0
                    ? "the row on line " + line + " was rejected"
                    : "the keys of " + table.name() + " are not 1 to " + counts.read(table),
                parent.key().name()));
  }
}
