package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An {@code INSERT … VALUES} or {@code INSERT … SET}, cut into the pieces that can be recombined.
 * The rows of an {@code INSERT … SELECT} that holds them all are recombined as VALUES.
 */
public final class InsertText implements Recognised {
  /** What an INSERT says about the values that it gives for identity columns. */
  enum Overriding {
    NOTHING,
    SYSTEM_VALUE,
    USER_VALUE
  }

  private final String sql;
  private final Target target;
  private final InsertHead head;
  private final Overriding overriding;
  private final Rows rows;
  private final InsertTail tail;
  private final Syntax syntax;
  private final boolean prepared;
  private @Nullable Boolean passesOverRows;

  InsertText(
      String sql,
      Target target,
      InsertHead head,
      Overriding overriding,
      Rows rows,
      InsertTail tail,
      Syntax syntax,
      boolean prepared) {
    this.sql = sql;
    this.target = target;
    this.head = head;
    this.overriding = overriding;
    this.rows = rows;
    this.tail = tail;
    this.syntax = syntax;
    this.prepared = prepared;
  }

  /** The whole statement, as the application wrote it. */
  public String sql() {
    return sql;
  }

  /** The lexical rules under which it was read. */
  public Syntax syntax() {
    return syntax;
  }

  /** The table's name, qualifiers first. */
  public List<Identifier> table() {
    return target.table();
  }

  /** The table's name as the application spelled it. */
  public String tableText() {
    return target.tableText();
  }

  /**
   * The columns that the values are for: empty if the rows have no values, and null if they have
   * some but the statement names no columns.
   */
  public @Nullable List<Identifier> columns() {
    return rows.columns();
  }

  /** The rows. {@code INSERT … SET} and {@code DEFAULT VALUES} have one. */
  public List<Tuple> tuples() {
    return rows.tuples();
  }

  /** Null unless the rows are those of a query. */
  public @Nullable Selection selection() {
    return rows.selection();
  }

  /** Whether its one tuple stands for a row for each element of the arrays that are bound. */
  public boolean bindsArrays() {
    Selection selection = selection();
    return selection != null && !selection.arrays().isEmpty();
  }

  /** Whether this {@code ?}, from 0, is such an array. */
  public boolean bindsArray(int parameter) {
    Selection selection = selection();
    return selection != null
        && selection.arrays().stream().anyMatch(array -> array.parameter() == parameter);
  }

  /** Whether {@link #sqlFor} takes more than one row: not for SET or DEFAULT VALUES. */
  public boolean takesManyRows() {
    return rows.shape() == Shape.VALUES;
  }

  /** Whether what follows its rows means the same if several executions become one statement. */
  public boolean sharesAStatement() {
    String list = returning();
    // A subquery or a function there would miss the earlier executions' rows.
    boolean mayReadTables = list != null && list.contains("(");
    return takesManyRows()
        && (!upsert() || onlyPassesOver())
        && tailParameterCount() == 0
        && !mayReadTables;
  }

  /** Whether it says {@code OVERRIDING USER VALUE}, so that identity columns ignore its values. */
  public boolean ignoresIdentityValues() {
    return overriding == Overriding.USER_VALUE;
  }

  /** How many {@code ?} the whole statement holds. */
  public int parameterCount() {
    Selection selection = selection();
    if (selection != null) {
      return selection.parameterCount() + tail.parameterCount();
    }
    Tuple last = tuples().get(tuples().size() - 1);
    return last.firstParameter() + last.parameterCount() + tail.parameterCount();
  }

  /**
   * Which {@code ?} of {@link #sql()} one of {@link #sqlFor} all tuples is, unless it {@link
   * #bindsArrays}.
   */
  public int parameterAsWritten(int index) {
    Selection selection = selection();
    if (selection == null) {
      return index;
    }
    int inRows = selection.slots().size();
    return index < inRows
        ? selection.slots().get(index).index()
        : index - inRows + selection.parameterCount();
  }

  /** How many {@code ?} follow the last row. They are the statement's last parameters. */
  public int tailParameterCount() {
    return tail.parameterCount();
  }

  /** Whether the statement says what to do on a conflict, so that a row may write nothing new. */
  public boolean upsert() {
    return target.skipsOrReplaces() || tail.conflictClause();
  }

  /** The words that make it an upsert; null if it is none. */
  public @Nullable ConflictRule conflictRule() {
    String list = returning();
    return upsert()
        ? ConflictRule.of(
            head.target(),
            target.alias(),
            forPreparing(tail.clauses()),
            list == null ? null : forPreparing(list),
            syntax)
        : null;
  }

  /** Whether it says to leave out a row that conflicts: by IGNORE, or by DO NOTHING. */
  public boolean passesOverRows() {
    if (passesOverRows == null) {
      ConflictRule rule = conflictRule();
      passesOverRows =
          rule != null
              && (rule.modifier().endsWith("IGNORE")
                  || Mentions.of(rule.clause(), syntax).hasSequence("DO", "NOTHING"));
    }
    return passesOverRows;
  }

  /** Whether it changes no stored row, and returns nothing that would have to be told apart. */
  private boolean onlyPassesOver() {
    return passesOverRows()
        && returning() == null
        && !Mentions.of(tail.clauses(), syntax).hasAny("UPDATE");
  }

  /** The text after RETURNING, without a closing semicolon or comment; null if there is none. */
  public @Nullable String returning() {
    return tail.returning();
  }

  /** The items after RETURNING; null if there is none. */
  public @Nullable ReturningList returningList() {
    String list = returning();
    return list == null ? null : ReturningList.of(list, syntax());
  }

  /** Whether the other statement's rows would mean the same in this one. */
  public boolean differsOnlyInRows(InsertText other) {
    return head.equals(other.head)
        && tail.clauses().equals(other.tail.clauses())
        && tuples().get(0).values().size() == other.tuples().get(0).values().size();
  }

  /**
   * The statement with only these rows. Its parameters are each row's in turn, then the tail's.
   * Given all of {@link #tuples()}, it is {@link #sql()}, unless that has a query.
   */
  public String sqlFor(List<Tuple> rows) {
    if (selection() == null && rows.size() == tuples().size() && rows.equals(tuples())) {
      return sql;
    }
    if (rows.isEmpty() || (rows.size() > 1 && !takesManyRows())) {
      throw new IllegalArgumentException(
          "This INSERT cannot be written with " + rows.size() + " rows");
    }
    StringJoiner text = new StringJoiner(", ", head.textBefore(rows.get(0).text()), tail.text());
    for (Tuple row : rows) {
      text.add(row.text());
    }
    return text.toString();
  }

  /** Its text before rows that are put in its own rows' place, and begin with a bracket. */
  public String beforeRows() {
    return head.textBefore("(");
  }

  public String afterRows() {
    return tail.text();
  }

  /**
   * The statement for one row, some of whose values become parameters. Its parameters are, for each
   * value in turn, one if it is replaced and else its own; then one for each added column; then the
   * tail's.
   *
   * @param replaced the positions, from 0, of the values that become {@code ?}
   * @param added further columns, quoted, each of which gets a {@code ?}
   * @param implied the quoted columns of the row's own values, used only where the statement names
   *     none and columns are added
   * @param overriding whether to say {@code OVERRIDING SYSTEM VALUE}, if it is not said already. It
   *     takes the place of {@code OVERRIDING USER VALUE}.
   */
  public String sqlWithParameters(
      Tuple row,
      Set<Integer> replaced,
      List<String> added,
      List<String> implied,
      boolean overriding) {
    return sqlWithParameters(List.of(row), replaced, added, implied, overriding);
  }

  /** The same for one row or more, whose parameters follow each other. */
  public String sqlWithParameters(
      List<Tuple> some,
      Set<Integer> replaced,
      List<String> added,
      List<String> implied,
      boolean overriding) {
    StringJoiner texts = new StringJoiner(", ");
    List<String> values = new ArrayList<>();
    for (Tuple row : some) {
      values.clear();
      for (int i = 0; i < row.values().size(); i++) {
        values.add(replaced.contains(i) ? "?" : forPreparing(row.values().get(i).text()));
      }
      values.addAll(Collections.nCopies(added.size(), "?"));
      texts.add(values.isEmpty() ? row.text() : rowText(row, values, added));
    }
    InsertHead newHead = added.isEmpty() ? head : headWith(added, implied);
    if (overriding && !values.isEmpty() && this.overriding != Overriding.SYSTEM_VALUE) {
      newHead = newHead.overridingSystemValue();
    }
    String rowText = texts.toString();
    String tailText = forPreparing(tail.textWithAddedColumns(added.size()));
    // In SET a='x'ON DUPLICATE KEY, only the quote parted the value from the keyword.
    boolean touches =
        rows.shape() == Shape.SET && !tailText.isEmpty() && Character.isLetter(tailText.charAt(0));
    return newHead.textBefore(rowText) + rowText + (touches ? " " : "") + tailText;
  }

  /** A value's text as it must be spelled in a prepared statement. */
  public String textForPreparing(ValueText value) {
    return forPreparing(value.text());
  }

  /** The same statement, returning these quoted columns after any that it returns already. */
  public InsertText alsoReturning(List<String> columns) {
    if (columns.isEmpty()) {
      return this;
    }
    InsertTail longer = tail.alsoReturning(columns);
    String text = sql.substring(0, sql.length() - tail.text().length()) + longer.text();
    return new InsertText(text, target, head, overriding, rows, longer, syntax, prepared);
  }

  /** Keeps PostgreSQL's {@code ?} operators from becoming parameters when a piece gets prepared. */
  private String forPreparing(String piece) {
    boolean safe =
        prepared || !syntax.has(Syntax.Feature.DOUBLED_QUESTION_MARK) || piece.indexOf('?') < 0;
    if (safe) {
      return piece;
    }
    Tokens tokens = Lexer.lex(piece, syntax);
    return tokens.replace(i -> tokens.is(i, '?') ? "??" : null);
  }

  private InsertHead headWith(List<String> added, List<String> implied) {
    if (rows.shape() == Shape.SET) {
      return head;
    }
    List<Identifier> named = columns();
    if (named != null) {
      return head.withColumns(added, !named.isEmpty());
    }
    if (implied.size() != tuples().get(0).values().size()) {
      throw new IllegalArgumentException("Each of the row's values needs one implied column");
    }
    List<String> all = new ArrayList<>(implied);
    all.addAll(added);
    return head.withColumns(all, false);
  }

  private String rowText(Tuple row, List<String> values, List<String> added) {
    return switch (rows.shape()) {
      case VALUES -> (row.text().startsWith("(") ? "(" : "ROW(") + String.join(", ", values) + ")";
      case DEFAULT_VALUES -> "VALUES (" + String.join(", ", values) + ")";
      case SET -> {
        List<String> names = new ArrayList<>(rows.assigned());
        names.addAll(added);
        StringJoiner assignments = new StringJoiner(", ");
        for (int i = 0; i < names.size(); i++) {
          assignments.add(names.get(i) + " = " + values.get(i));
        }
        yield assignments.toString();
      }
    };
  }

  /** A query on the insert's table that gives these columns, and no rows. */
  public String emptyQueryOf(String columns) {
    String alias = target.alias() == null ? "" : " " + target.alias();
    return "SELECT " + columns + " FROM " + tableText() + alias + " WHERE 1=0";
  }

  /**
   * Where an INSERT writes, and under which modifiers.
   *
   * @param alias the name that the statement gives the table, as in {@code INSERT INTO t AS alias}
   * @param skipsOrReplaces whether it says IGNORE, OR IGNORE or OR REPLACE
   */
  record Target(
      List<Identifier> table, String tableText, @Nullable String alias, boolean skipsOrReplaces) {}

  /**
   * An INSERT's rows and the columns that they are for.
   *
   * @param assigned for {@link Shape#SET}, each column as the application spelled it
   */
  record Rows(
      Shape shape,
      @Nullable List<Identifier> columns,
      List<String> assigned,
      List<Tuple> tuples,
      @Nullable Selection selection) {}

  /** How the rows are written. */
  enum Shape {
    VALUES,
    SET,
    DEFAULT_VALUES
  }
}
