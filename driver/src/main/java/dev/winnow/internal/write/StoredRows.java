package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.TableRow;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares rows that were sent with the stored rows that have their keys. Text and numbers are
 * compared here, letter for letter. Other values have many spellings, so where those differ the
 * database is asked.
 */
public record StoredRows(RowQuery query) {

  /**
   * A stored row, in the columns that the sent one states.
   *
   * @param values in normal form
   * @param equal whether all are sure to be the same
   */
  public record Match(Map<String, @Nullable Object> values, boolean equal) {
    public @Nullable Object key(KeySpace space) {
      List<@Nullable Object> parts = new ArrayList<>();
      space.names().forEach(name -> parts.add(values.get(name)));
      return parts.contains(null) ? null : parts.size() == 1 ? parts.get(0) : parts;
    }
  }

  /** Finds them for rows of one layout. One that the user may not read is not found. */
  public Map<TableRow, Match> find(List<TableRow> rows, KeySpace by) throws DatabaseError {
    List<Column> all = rows.get(0).layout().columns();
    return find(rows, by, new Reading(all, all, false, false));
  }

  /** The columns to read, and those of them to compare. */
  record Reading(List<Column> columns, List<Column> compared, boolean locks, boolean spaces) {
    /** MySQL keeps the spaces at the end of a text, even where it does not compare them. */
    boolean keepsSpaces(Column column) {
      return spaces && column.type() == Column.Type.PADDED_TEXT && compared.contains(column);
    }
  }

  Map<TableRow, Match> find(List<TableRow> rows, KeySpace by, Reading reading)
      throws DatabaseError {
    Layout layout = rows.get(0).layout();
    Map<TableRow, Match> matches = new HashMap<>();
    if (!layout.columns().containsAll(by.columns())) {
      return matches;
    }
    for (List<TableRow> some : Sql.slices(rows, RowQuery.maxKeys(by))) {
      List<SoughtKey> sought = new ArrayList<>();
      some.forEach(row -> sought.add(Objects.requireNonNull(SoughtKey.own(row, by))));
      Map<Object, Match> stored = read(layout, by, reading, sought);
      Set<Object> spellings =
          stored.keySet().stream().map(KeyValues::folded).collect(Collectors.toSet());
      List<SoughtKey> doubtful = new ArrayList<>();
      Set<Column> doubted = new LinkedHashSet<>();
      for (SoughtKey each : sought) {
        Match match = stored.get(each.key());
        // Among several, another spelling may have been found for another row.
        if (match == null
            && !stored.isEmpty()
            && (spellings.contains(KeyValues.folded(each.key()))
                || by.columns().stream().anyMatch(column -> mayBeEqual(each.row(), column)))) {
          match = read(layout, by, reading, List.of(each)).values().stream().findAny().orElse(null);
        }
        if (match != null) {
          List<Column> differing = differing(each.row(), match, reading);
          matches.put(each.row(), new Match(match.values(), differing.isEmpty()));
          if (!differing.isEmpty()
              && differing.stream().allMatch(column -> mayBeEqual(each.row(), column))) {
            doubtful.add(each);
            doubted.addAll(differing);
          }
        }
      }
      if (!doubtful.isEmpty()) {
        for (TableRow equal : query.equalIn(List.copyOf(doubted), doubtful)) {
          matches.computeIfPresent(equal, (row, match) -> new Match(match.values(), true));
        }
      }
    }
    return matches;
  }

  private Map<Object, Match> read(
      Layout layout, KeySpace by, Reading reading, List<SoughtKey> sought) throws DatabaseError {
    List<Column> columns = reading.columns();
    Map<Object, Match> byKey = new HashMap<>();
    for (List<@Nullable Object> row :
        query.exactly(
            columns,
            new KeySpace(layout.table().target(), by.columns()),
            sought.stream().<List<?>>map(SoughtKey::values).toList(),
            reading.locks())) {
      Match match = new Match(new HashMap<>(), false);
      for (int i = 0; i < columns.size(); i++) {
        Object value = columns.get(i).type() == Column.Type.TIME ? time(row.get(i)) : row.get(i);
        match
            .values()
            .put(
                columns.get(i).name(),
                value == null || reading.keepsSpaces(columns.get(i))
                    ? value
                    : layout.keyValues().normal(value, columns.get(i)));
      }
      Object key = match.key(by);
      if (key != null) {
        byKey.put(key, match);
      }
    }
    return byKey;
  }

  /** A time was read as text, since JDBC's has neither microseconds nor more than 24 hours. */
  private static @Nullable Object time(@Nullable Object stored) {
    try {
      return stored instanceof String text ? LocalTime.parse(text) : stored;
    } catch (DateTimeParseException noTimeOfDay) {
      return stored;
    }
  }

  private static List<Column> differing(TableRow row, Match stored, Reading reading) {
    List<Column> differing = new ArrayList<>(0);
    for (Column column : reading.compared()) {
      Object sent = row.value(column);
      Object held = stored.values().get(column.name());
      boolean same =
          sent == null
              ? held == null
              : sent instanceof Row.Keyword
                  || (TableRow.known(sent)
                      && (reading.keepsSpaces(column)
                              ? sent
                              : row.layout().keyValues().normal(sent, column))
                          .equals(held));
      if (!same) {
        differing.add(column);
      }
    }
    return differing;
  }

  private static boolean mayBeEqual(TableRow row, Column column) {
    Object sent = row.value(column);
    boolean time = sent instanceof Temporal;
    return sent != null && TableRow.known(sent) && (time || !plain(column));
  }

  private static boolean plain(Column column) {
    return switch (column.type()) {
      case INTEGER, DECIMAL, TEXT, PADDED_TEXT, BINARY, UUID -> true;
      default -> false;
    };
  }
}
