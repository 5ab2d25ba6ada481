package dev.winnow.internal.sql;

import static dev.winnow.internal.sql.NotUnderstood.require;

import dev.winnow.internal.sql.InsertText.Overriding;
import dev.winnow.internal.sql.InsertText.Shape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an INSERT from left to right, and gives up at anything that it does not understand. */
final class InsertReader {

  /** Reserved words that an operand follows. */
  private static final Set<String> OPERATORS =
      Set.of(
          "AND BETWEEN BINARY CASE DIV ELSE INTERVAL LIKE MOD NOT OR REGEXP RLIKE THEN UPDATE WHEN XOR"
              .split(" "));

  private final Tokens tokens;
  private final Span statement;
  private final Cursor cursor;
  private final ValueReader values;
  private final List<Identifier> columns = new ArrayList<>();
  private final Set<String> columnKeys = new HashSet<>();
  private final List<ValueText> row = new ArrayList<>();
  private String tableName = "";
  private int firstRow;

  private InsertReader(Tokens tokens, Span statement) {
    this.tokens = tokens;
    this.statement = statement;
    this.cursor = new Cursor(tokens, statement);
    this.values = new ValueReader(tokens);
  }

  static @Nullable InsertText read(Tokens tokens, Span statement, boolean prepared) {
    try {
      return new InsertReader(tokens, statement).insert(prepared);
    } catch (NotUnderstood passesThrough) {
      return null;
    }
  }

  private InsertText insert(boolean prepared) {
    require(tokens.count(TokenKind.LABELLED_PARAMETER, statement.from(), statement.to()) == 0);
    InsertText.Target target = target();
    int targetEnd = cursor.takenEnd();
    boolean listed = !SelectReader.startsAt(tokens, cursor.index()) && cursor.take('(');
    if (listed && !cursor.take(')')) {
      do {
        column();
      } while (cursor.take(','));
      require(cursor.take(')'));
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
    boolean selects = SelectReader.startsAt(tokens, cursor.index());
    InsertText.Rows rows = selects ? selected(listed, prepared) : rows(listed);
    String sql = tokens.sql();
    InsertHead head =
        new InsertHead(
            sql.substring(0, targetEnd),
            sql.substring(targetEnd, listEnd),
            sql.substring(listEnd, overridingEnd),
            selects ? " VALUES " : sql.substring(overridingEnd, tokens.start(firstRow)));
    return new InsertText(sql, target, head, overriding, rows, tail(), tokens.syntax(), prepared);
  }

  /** Reads from INSERT to just before the column list. */
  private InsertText.Target target() {
    int verb = cursor.index();
    cursor.skip();
    cursor.takeAny("LOW_PRIORITY", "HIGH_PRIORITY");
    boolean skipsOrReplaces =
        cursor.take("IGNORE") || cursor.take("OR", "IGNORE") || cursor.take("OR", "REPLACE");
    cursor.take("OR", "ABORT");
    cursor.take("OR", "FAIL");
    // Anywhere but among the modifiers, a slice could cut an executable comment in two.
    require(!tokens.anyInExecutableComment(verb, verb + 1));
    require(!tokens.anyInExecutableComment(cursor.index(), tokens.size()));
    cursor.take("INTO");
    int name = cursor.index();
    List<Identifier> table = cursor.takeQualifiedName();
    require(!table.isEmpty());
    tableName = table.get(table.size() - 1).text();
    String tableText = cursor.textSince(name);
    String alias = alias();
    if (cursor.take("PARTITION")) {
      require(cursor.sees('('));
      cursor.skip();
    }
    require(tokens.count(TokenKind.PARAMETER, verb, cursor.index()) == 0);
    return new InsertText.Target(table, tableText, alias, skipsOrReplaces);
  }

  private @Nullable String alias() {
    boolean named = cursor.take("AS");
    require(!named || cursor.takeName() != null);
    return named ? tokens.text(cursor.index() - 1) : null;
  }

  private void column() {
    List<Identifier> name = cursor.takeQualifiedName();
    require(name.size() == 1 || (name.size() > 1 && isTable(name.get(name.size() - 2))));
    Identifier column = name.get(name.size() - 1);
    columns.add(column);
    // SQLite accepts a column twice, and keeps only one of its values.
    boolean exact = column.quoted() && tokens.family() != Family.SQLITE_OR_SQL_SERVER;
    require(columnKeys.add(exact ? '"' + column.text() : column.text().toUpperCase(Locale.ROOT)));
  }

  /** On PostgreSQL {@code a.b} is always a field of the column {@code a}. */
  private boolean isTable(Identifier qualifier) {
    return tokens.family() != Family.POSTGRESQL && qualifier.text().equalsIgnoreCase(tableName);
  }

  /** The rows of a query, read from their tuples as any others are. */
  private InsertText.Rows selected(boolean listed, boolean prepared) {
    SelectReader.Result query = new SelectReader(tokens, cursor).read(listed);
    Tokens spelled = Lexer.lex(query.tuples(), tokens.syntax(), prepared);
    require(
        !spelled.malformed()
            && spelled.count(TokenKind.LABELLED_PARAMETER, 0, spelled.size()) == 0);
    InsertReader reader = new InsertReader(spelled, new Span(0, spelled.size()));
    reader.columns.addAll(columns);
    InsertText.Rows rows = reader.tuples(listed);
    require(reader.cursor.done() && reader.values.parameters() == query.selection().slots().size());
    require(!tokens.is(cursor.index(), "AS"));
    return new InsertText.Rows(
        Shape.VALUES, rows.columns(), List.of(), rows.tuples(), query.selection());
  }

  private InsertText.Rows rows(boolean listed) {
    boolean tuples = cursor.takeAny("VALUES", "VALUE");
    firstRow = cursor.index();
    if (tuples) {
      return tuples(listed);
    }
    require(!listed);
    if (cursor.take("DEFAULT", "VALUES")) {
      Tuple empty = new Tuple(cursor.textSince(firstRow), List.of(), 0, 0);
      return new InsertText.Rows(Shape.DEFAULT_VALUES, List.of(), List.of(), List.of(empty), null);
    }
    require(cursor.take("SET"));
    return assignments();
  }

  private InsertText.Rows tuples(boolean listed) {
    List<Tuple> tuples = new ArrayList<>();
    int arity = listed ? columns.size() : -1;
    do {
      tuples.add(tuple());
      require(arity < 0 || row.size() == arity);
      arity = row.size();
    } while (cursor.take(','));
    List<Identifier> named = listed || arity == 0 ? List.copyOf(columns) : null;
    return new InsertText.Rows(Shape.VALUES, named, List.of(), List.copyOf(tuples), null);
  }

  private Tuple tuple() {
    int from = cursor.index();
    cursor.take("ROW");
    // (SELECT a, b FROM t) is a query, though its commas make it look like a row.
    require(cursor.take('(') && !tokens.isAny(cursor.index(), "SELECT", "WITH"));
    int first = values.parameters();
    row.clear();
    if (!cursor.sees(')')) {
      do {
        int start = cursor.index();
        while (!cursor.sees(',') && !cursor.sees(')')) {
          require(!cursor.sees(';'));
          cursor.skip();
        }
        value(new Span(start, cursor.index()));
      } while (cursor.take(','));
    }
    cursor.skip();
    return new Tuple(cursor.textSince(from), List.copyOf(row), first, values.parameters() - first);
  }

  private InsertText.Rows assignments() {
    firstRow = cursor.index();
    List<String> assigned = new ArrayList<>();
    do {
      int name = cursor.index();
      column();
      assigned.add(cursor.textSince(name));
      cursor.take(':');
      require(cursor.take('='));
      value(cursor.skipUntil(i -> tokens.is(i, ',') || startsTail(i)));
    } while (cursor.take(','));
    Tuple tuple = new Tuple(cursor.textSince(firstRow), List.copyOf(row), 0, values.parameters());
    return new InsertText.Rows(
        Shape.SET, List.copyOf(columns), List.copyOf(assigned), List.of(tuple), null);
  }

  private void value(Span value) {
    require(value.to() > value.from());
    row.add(values.read(value));
  }

  private InsertTail tail() {
    int start = cursor.takenEnd();
    int parameters = tokens.count(TokenKind.PARAMETER, cursor.index(), statement.to());
    int aliasListEnd = -1;
    if (alias() != null && cursor.sees('(')) {
      cursor.skip();
      aliasListEnd = cursor.takenEnd() - 1 - start;
    }
    boolean conflictClause =
        cursor.take("ON", "CONFLICT") || cursor.take("ON", "DUPLICATE", "KEY", "UPDATE");
    if (conflictClause) {
      cursor.skipUntil(this::startsReturning);
    }
    String returning = null;
    if (cursor.take("RETURNING")) {
      require(!cursor.done());
      returning = cursor.textSince(cursor.skipUntil(i -> tokens.isKeyword(i, "INTO")).from());
    }
    require(cursor.done());
    String clauses = tokens.sql().substring(start, cursor.takenEnd());
    String closing = tokens.sql().substring(cursor.takenEnd());
    return new InsertTail(clauses, closing, aliasListEnd, conflictClause, returning, parameters);
  }

  private boolean startsTail(int i) {
    return tokens.isKeyword(i, "ON", "AS") || startsReturning(i);
  }

  /** Whether this is the keyword. MySQL and H2 also allow it as a column's name. */
  private boolean startsReturning(int i) {
    boolean reserved = tokens.family() != Family.MYSQL && tokens.family() != Family.STANDARD;
    return tokens.isKeyword(i, "RETURNING")
        && (reserved || (endsOperand(i - 1) && !tokens.is(i + 1, '=')));
  }

  private boolean endsOperand(int i) {
    if (tokens.kind(i) == TokenKind.SYMBOL) {
      return tokens.is(i, ')')
          || tokens.is(i, ']')
          || tokens.is(i, '}')
          || (tokens.is(i, '*') && tokens.is(i - 1, '.'));
    }
    return tokens.isLabel(i) || !OPERATORS.contains(tokens.word(i));
  }
}
