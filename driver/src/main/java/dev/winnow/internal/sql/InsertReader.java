package dev.winnow.internal.sql;

import dev.winnow.internal.sql.InsertRows.Shape;
import dev.winnow.internal.sql.InsertText.Overriding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an INSERT. Each step gives up, with null or false, at anything it does not understand. */
final class InsertReader {
  private final Tokens tokens;
  private final Cursor cursor;
  private final InsertTarget target;
  private final ValueReader values;
  private final List<Identifier> columns = new ArrayList<>();
  private final Set<String> columnKeys = new HashSet<>();
  private final List<ValueText> row = new ArrayList<>();
  private int firstRow;

  private InsertReader(Tokens tokens, Cursor cursor, InsertTarget target) {
    this.tokens = tokens;
    this.cursor = cursor;
    this.target = target;
    this.values = new ValueReader(tokens);
  }

  static @Nullable InsertText read(Tokens tokens, Span statement, boolean prepared) {
    if (tokens.count(TokenKind.LABELLED_PARAMETER, statement.from(), statement.to()) > 0) {
      return null;
    }
    Cursor cursor = new Cursor(tokens, statement);
    InsertTarget target = InsertTarget.read(tokens, cursor);
    if (target == null || tokens.count(TokenKind.PARAMETER, statement.from(), cursor.index()) > 0) {
      return null;
    }
    return new InsertReader(tokens, cursor, target).afterTarget(statement.to(), prepared);
  }

  private @Nullable InsertText afterTarget(int end, boolean prepared) {
    int targetEnd = cursor.takenEnd();
    boolean listed = cursor.take('(');
    if (listed && !columnList()) {
      return null;
    }
    int listEnd = cursor.takenEnd();
    Overriding overriding =
        cursor.take("OVERRIDING", "SYSTEM", "VALUE")
            ? Overriding.SYSTEM_VALUE
            : cursor.take("OVERRIDING", "USER", "VALUE")
                ? Overriding.USER_VALUE
                : Overriding.NOTHING;
    int overridingEnd = cursor.takenEnd();
    cursor.take("DIRECT");
    cursor.take("SORTED");
    InsertRows rows = rows(listed);
    InsertTail tail = rows == null ? null : InsertTail.read(tokens, new Span(cursor.index(), end));
    if (rows == null || tail == null) {
      return null;
    }
    String sql = tokens.sql();
    InsertHead head =
        new InsertHead(
            sql.substring(0, targetEnd),
            sql.substring(targetEnd, listEnd),
            sql.substring(listEnd, overridingEnd),
            sql.substring(overridingEnd, tokens.start(firstRow)));

    return new InsertText(sql, target, head, overriding, rows, tail, tokens.syntax(), prepared);
  }

  private boolean columnList() {
    if (cursor.take(')')) {
      return true;
    }
    do {
      if (!column()) {
        return false;
      }
    } while (cursor.take(','));
    return cursor.take(')');
  }

  private boolean column() {
    List<Identifier> name = cursor.takeQualifiedName();
    if (name.isEmpty() || (name.size() > 1 && !isTable(name.get(name.size() - 2)))) {
      return false;
    }
    Identifier column = name.get(name.size() - 1);
    columns.add(column);
    // SQLite accepts a column twice, and keeps only one of its values.
    boolean exact = column.quoted() && Family.of(tokens.syntax()) != Family.SQLITE_OR_SQL_SERVER;
    return columnKeys.add(exact ? '"' + column.text() : column.text().toUpperCase(Locale.ROOT));
  }

  /** On PostgreSQL {@code a.b} is always a field of the column {@code a}. */
  private boolean isTable(Identifier qualifier) {
    return Family.of(tokens.syntax()) != Family.POSTGRESQL
        && qualifier.text().equalsIgnoreCase(target.table().get(target.table().size() - 1).text());
  }

  private @Nullable InsertRows rows(boolean listed) {
    if (cursor.takeAny("VALUES", "VALUE")) {
      return tuples(listed);
    }
    firstRow = cursor.index();
    if (!listed && cursor.take("DEFAULT", "VALUES")) {
      Tuple row = new Tuple(rowsText(), List.of(), 0, 0);
      return new InsertRows(Shape.DEFAULT_VALUES, List.of(), List.of(), List.of(row), row.text());
    }
    return !listed && cursor.take("SET") ? assignments() : null;
  }

  private @Nullable InsertRows tuples(boolean listed) {
    firstRow = cursor.index();
    List<Tuple> tuples = new ArrayList<>();
    int arity = listed ? columns.size() : -1;
    do {
      Tuple tuple = tuple();
      if (tuple == null || (arity >= 0 && tuple.values().size() != arity)) {
        return null;
      }
      arity = tuple.values().size();
      tuples.add(tuple);
    } while (cursor.take(','));
    List<Identifier> named = listed || arity == 0 ? List.copyOf(columns) : null;
    return new InsertRows(Shape.VALUES, named, List.of(), List.copyOf(tuples), rowsText());
  }

  private @Nullable Tuple tuple() {
    int from = cursor.index();
    cursor.take("ROW");
    // (SELECT a, b FROM t) is a query, though its commas make it look like a row.
    if (!cursor.take('(') || tokens.isAny(cursor.index(), "SELECT", "WITH")) {
      return null;
    }
    int firstParameter = values.parameters();
    row.clear();
    if (!cursor.sees(')')) {
      do {
        int start = cursor.index();
        while (!cursor.sees(',') && !cursor.sees(')')) {
          if (cursor.sees(';')) {
            return null;
          }
          cursor.skip();
        }
        if (cursor.index() == start) {
          return null;
        }
        row.add(values.read(new Span(start, cursor.index())));
      } while (cursor.take(','));
    }
    cursor.skip();
    return new Tuple(
        tokens.text(from, cursor.index()),
        List.copyOf(row),
        firstParameter,
        values.parameters() - firstParameter);
  }

  private @Nullable InsertRows assignments() {
    firstRow = cursor.index();
    List<String> assigned = new ArrayList<>();
    do {
      int name = cursor.index();
      if (!column()) {
        return null;
      }
      assigned.add(tokens.text(name, cursor.index()));
      cursor.take(':');
      if (!cursor.take('=')) {
        return null;
      }
      int start = cursor.index();
      while (!cursor.done() && !cursor.sees(',') && !startsTail(cursor.index())) {
        cursor.skip();
      }
      if (cursor.index() == start) {
        return null;
      }
      row.add(values.read(new Span(start, cursor.index())));
    } while (cursor.take(','));
    Tuple tuple = new Tuple(rowsText(), List.copyOf(row), 0, values.parameters());
    return new InsertRows(
        Shape.SET, List.copyOf(columns), List.copyOf(assigned), List.of(tuple), tuple.text());
  }

  private boolean startsTail(int i) {
    return (tokens.isAny(i, "ON", "AS") && !tokens.is(i - 1, '.'))
        || InsertTail.startsReturning(tokens, i);
  }

  private String rowsText() {
    return tokens.text(firstRow, cursor.index());
  }
}
