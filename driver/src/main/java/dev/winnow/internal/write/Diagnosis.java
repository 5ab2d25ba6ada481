package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Mentions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says all that is wrong with a row that failed, in the same terms on every database. */
record Diagnosis(Dialect dialect, KeyQuery keys) {
  private static final int MAX_MESSAGE_LENGTH = 500;
  private static final Set<ErrorCode> OF_KEYS =
      Set.of(ErrorCode.DUPLICATE_KEY, ErrorCode.MISSING_PARENT);
  private static final Set<ErrorCode> OF_VALUES =
      Set.of(ErrorCode.NULL_VALUE, ErrorCode.TOO_LONG, ErrorCode.OUT_OF_RANGE, ErrorCode.BAD_VALUE);

  /**
   * Lists the faults of a row that the database refused, and that is not in its table.
   *
   * @param predicted what the screen has found, whose keys need no second look; null if nothing
   * @throws DatabaseError the error itself, where the statement or the table is to blame after all
   */
  List<Fault> of(
      TableRow row,
      DatabaseError error,
      RowError reported,
      ValueProbe values,
      @Nullable List<Fault> predicted)
      throws DatabaseError {
    Fault named = named(row, error, reported);
    if (named.columns().isEmpty() && OF_VALUES.contains(named.code()) && !ValueChecks.any(row)) {
      named =
          new Fault(
              named.code(),
              values.fields(row, error),
              named.description(),
              named.constraint(),
              null);
    }
    return of(row, error, named, predicted);
  }

  private List<Fault> of(
      TableRow row, DatabaseError error, Fault named, @Nullable List<Fault> predicted)
      throws DatabaseError {
    if (programsFault(row, error, named)) {
      throw error;
    }
    List<Fault> faults = new ArrayList<>();
    // With any other error the database has passed the values, perhaps after a trigger mended them.
    if (OF_VALUES.contains(named.code())) {
      faults.addAll(ValueChecks.faults(row));
      // A trigger may fill what the row leaves empty.
      boolean filled = row.table().has(TableTrait.TRIGGERS);
      faults.removeIf(
          fault ->
              filled
                  && fault.code() == ErrorCode.NULL_VALUE
                  && !fault.columns().equals(named.columns()));
    }
    List<Fault> ofKeys =
        predicted == null || row.table().has(TableTrait.LINKS_UNCHECKED)
            ? ofKeys(row, named)
            : predicted.stream().filter(fault -> OF_KEYS.contains(fault.code())).toList();
    if (Stream.concat(faults.stream(), ofKeys.stream()).noneMatch(fault -> covers(fault, named))) {
      faults.add(named);
    }
    faults.addAll(ofKeys);
    return faults;
  }

  /** The row's duplicate keys and missing parents, as far as the user may read the tables. */
  private List<Fault> ofKeys(TableRow row, Fault named) throws DatabaseError {
    List<Fault> faults = new ArrayList<>();
    boolean duplicates = !row.sent().upsert() || named.code() == ErrorCode.DUPLICATE_KEY;
    for (UniqueKey unique : row.table().uniqueKeys()) {
      SoughtKey sought = SoughtKey.own(row, unique.space());
      if (duplicates && sought != null && unique.checked() != UniqueKey.Checked.AT_COMMIT) {
        Fault fault = Fault.duplicate(unique, sought.key());
        if (isNamed(fault, named)
            || isAmong(sought, keys.present(unique.space(), List.of(sought)))) {
          faults.add(fault);
        }
      }
    }
    for (Link link : row.table().constraints()) {
      SoughtKey sought = SoughtKey.parent(row, link);
      if (sought != null
          && !link.deferred()
          && !(link.self() && sought.key().equals(row.key(link.parent())))) {
        Fault fault = Fault.missingParent(link, sought.key());
        boolean checked = link.unenforced() || !row.table().has(TableTrait.LINKS_UNCHECKED);
        if (isNamed(fault, named)
            || (checked && isAmong(sought, keys.absent(link.parent(), List.of(sought))))) {
          faults.add(fault);
        }
      }
    }
    return faults;
  }

  /** Whether the error says just this, so that there is no need to look. */
  private static boolean isNamed(Fault fault, Fault named) {
    return fault.code() == named.code()
        && !named.constraint().isEmpty()
        && fault.constraint().equalsIgnoreCase(named.constraint());
  }

  private static boolean isAmong(SoughtKey sought, @Nullable Set<Object> keys) {
    return keys != null && keys.contains(sought.key());
  }

  private static boolean covers(Fault found, Fault named) {
    if (OF_VALUES.contains(named.code())) {
      return OF_VALUES.contains(found.code())
          && (named.columns().isEmpty() || found.columns().equals(named.columns()));
    }
    return found.code() == named.code()
        && (named.columns().isEmpty()
            || Set.copyOf(found.columns()).equals(Set.copyOf(named.columns())));
  }

  /**
   * A constant of the wrong type, a key generator that has fallen behind, or a trigger's own write.
   */
  private static boolean programsFault(TableRow row, DatabaseError error, Fault named) {
    TableInsertTraits insertTraits = row.table().insertTraits();
    String table = error.detail().table();
    if (table != null
        && !table.equals(row.table().id().name())
        && insertTraits.has(TableTrait.TRIGGERS)
        && !insertTraits.has(TableTrait.HAS_PARTS)
        && !insertTraits.has(TableTrait.INDIRECT)
        && named.code() != ErrorCode.TRIGGER_REFUSED) {
      return true;
    }
    List<Column> columns = columns(row, named.columns());
    if (named.code() == ErrorCode.DUPLICATE_KEY) {
      return !columns.isEmpty() && columns.stream().allMatch(column -> fromGenerator(row, column));
    }
    if (named.code() != ErrorCode.BAD_VALUE || !row.sent().insert().template()) {
      return false;
    }
    return columns.isEmpty()
        ? error.detail().position() > 0
        : columns.stream()
            .map(column -> row.layout().position(column))
            .allMatch(position -> position >= 0 && row.sent().constant(position));
  }

  private static boolean fromGenerator(TableRow row, Column column) {
    int position = row.layout().position(column);
    Object sent = position < 0 ? null : row.sent().value(position);
    if (sent instanceof Row.Expression expression) {
      Mentions mentions = Expressions.mentions(row, expression);
      return mentions.hasAny("NEXTVAL") || mentions.hasSequence("NEXT", "VALUE");
    }
    return column.identity() && (sent == null || sent instanceof Row.Keyword);
  }

  /** The one fault that the error itself tells of. */
  private Fault named(TableRow row, DatabaseError error, RowError reported) {
    String constraint = Objects.requireNonNullElse(reported.constraint(), "");
    List<String> names = columnsOf(row.table().facts(), constraint, reported.code());
    if (error.valuePosition() >= 0) {
      names = List.of(row.layout().columns().get(error.valuePosition()).name());
    } else if (names.isEmpty()) {
      names = columns(row, reported.columns()).stream().map(Column::name).toList();
    }
    if (names.isEmpty() && OF_VALUES.contains(reported.code())) {
      names = quotedIn(error.message(), row);
    }
    return reported.code() == ErrorCode.CHECK_FAILED && !constraint.isEmpty()
        ? Fault.failedCheck(constraint, names)
        : new Fault(reported.code(), names, summary(error), constraint, null);
  }

  private static List<String> columnsOf(TableFacts table, String constraint, ErrorCode code) {
    Map<String, List<String>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    switch (code) {
      case DUPLICATE_KEY ->
          table.uniqueKeys().forEach(key -> byName.put(key.name(), key.columns()));
      case MISSING_PARENT ->
          table.foreignKeys().forEach(key -> byName.put(key.name(), key.childColumns()));
      default -> table.checks().forEach(check -> byName.put(check.name(), check.columns()));
    }
    return constraint.isEmpty() ? List.of() : byName.getOrDefault(constraint, List.of());
  }

  /** Where the error names no column, it usually quotes the text that it could not convert. */
  private static List<String> quotedIn(String message, TableRow row) {
    List<String> names = new ArrayList<>();
    for (Column column : row.layout().columns()) {
      boolean converted =
          column.type() != Column.Type.TEXT && column.type() != Column.Type.PADDED_TEXT;
      if (row.value(column) instanceof String text
          && (converted
              ? message.contains('"' + text + '"') || message.contains('\'' + text + '\'')
              : text.indexOf('\0') >= 0 && message.contains("0x00"))) {
        names.add(column.name());
      }
    }
    return names.size() == 1 ? names : List.of();
  }

  private static List<Column> columns(TableRow row, List<String> names) {
    List<Column> columns = new ArrayList<>();
    for (String name : names) {
      Column column = row.table().column(new Identifier(name, true));
      if (column != null) {
        columns.add(column);
      }
    }
    return columns;
  }

  private String summary(DatabaseError error) {
    String line = dialect.summary(error);
    return line.length() > MAX_MESSAGE_LENGTH
        ? line.substring(0, MAX_MESSAGE_LENGTH) + "..."
        : line;
  }
}
