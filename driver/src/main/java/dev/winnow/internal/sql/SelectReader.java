package dev.winnow.internal.sql;

import static dev.winnow.internal.sql.NotUnderstood.require;

import dev.winnow.internal.sql.Casts.Cast;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads an INSERT's query whose rows all come from a VALUES list or from unnested arrays, and
 * spells them as tuples: each is the query's list, with one row's values in place of the columns.
 */
final class SelectReader {

  /** They give one value for each row, and look at no other row. Any other function might. */
  private static final Set<String> FUNCTIONS =
      words(
          """
          ABS BTRIM CAST CLOCK_TIMESTAMP COALESCE CONCAT CURRENT_TIMESTAMP DECODE GEN_RANDOM_UUID
          GREATEST LEAST LOWER MD5 NEXTVAL NOW NULLIF RANDOM_UUID ROUND STATEMENT_TIMESTAMP TIMEZONE
          TO_DATE TO_JSONB TO_TIMESTAMP TRANSACTION_TIMESTAMP TRIM UPPER UUID_GENERATE_V4 UUIDV7
          """);

  private static final Set<String> KEYWORDS =
      words(
          """
          AND CASE CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER ELSE END FALSE IN IS
          LOCALTIME LOCALTIMESTAMP NOT NULL OR THEN TRUE WHEN
          """);

  /** They may follow a table, and are no alias of it. */
  private static final Set<String> CLAUSES =
      words(
          """
          CROSS EXCEPT FETCH FOR FULL GROUP HAVING INNER INTERSECT JOIN LEFT LIMIT MINUS NATURAL
          OFFSET ON ORDER QUALIFY RETURNING RIGHT TABLESAMPLE UNION USING WHERE WINDOW WITH
          """);

  // More than any of these databases allows in a table.
  private static final int MAX_COLUMNS = 16_384;

  /** The rows as the text after VALUES, and where their parameters come from. */
  record Result(String tuples, Selection selection) {}

  /** A piece of the query's list, and the column that follows it. */
  private record Piece(Span text, @Nullable SourceColumn column) {}

  private final Tokens tokens;
  private final Cursor cursor;
  private final Casts casts;
  private final TupleWriter out;
  private final boolean postgres;
  private final List<SourceColumn> columns = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final List<Selection.BoundArray> bound = new ArrayList<>();
  private final List<List<Piece>> items = new ArrayList<>();
  private String alias = "";
  private boolean hasFrom;

  SelectReader(Tokens tokens, Cursor cursor) {
    this.tokens = tokens;
    this.cursor = cursor;
    this.casts = new Casts(tokens);
    this.out = new TupleWriter(tokens);
    this.postgres = tokens.family() == Family.POSTGRESQL;
  }

  /** Whether such a query may start at this token. */
  static boolean startsAt(Tokens tokens, int i) {
    boolean known =
        tokens.family() == Family.POSTGRESQL
            || tokens.syntax().has(Syntax.Feature.SLASH_COMMENTS)
            || tokens.syntax().has(Syntax.Feature.NAMED_PARAMETERS);
    return known && (tokens.is(i, "SELECT") || tokens.has(i, "(", "SELECT") || unnests(tokens, i));
  }

  /** PostgreSQL takes {@code VALUES (unnest(a), unnest(b))} for the query with that list. */
  private static boolean unnests(Tokens tokens, int i) {
    if (tokens.family() != Family.POSTGRESQL || !tokens.has(i, "VALUES", "(")) {
      return false;
    }
    for (int at = i + 1, end = tokens.after(i + 1); at < end; at++) {
      if (tokens.is(at, "UNNEST") && tokens.is(at + 1, '(')) {
        return true;
      }
      at = tokens.is(at, '(') && tokens.is(at + 1, "SELECT") ? tokens.closing(at) : at;
    }
    return false;
  }

  /**
   * Takes the query.
   *
   * @param listed whether the INSERT lists its columns
   */
  Result read(boolean listed) {
    if (cursor.take("VALUES")) {
      list(bracket()).forEach(this::item);
    } else {
      boolean enclosed = cursor.take('(');
      select(listed);
      require(!enclosed || cursor.take(')'));
    }
    int rows = columns.stream().mapToInt(SourceColumn::size).max().orElse(0);
    require(bound.isEmpty() != (rows == 0));
    for (SourceColumn column : columns) {
      // A value that no row takes could still fail the statement.
      require(column.uses == 1 || (column.uses == 0 ? column.ascending() : column.repeatable()));
    }
    // Each row repeats the list, so a short query can spell more than any heap holds.
    long most =
        Runtime.getRuntime().maxMemory() / 4 + 2 * TextWeight.of(tokens.sql(), tokens.syntax());
    for (int row = 0; row < Math.max(1, rows); row++) {
      write(row);
      require(out.length() <= most / TextWeight.BYTES_FOR_EACH_CHARACTER);
    }
    String tuples = out.tuples();
    require(!TextWeight.exceeds(tuples, tokens.syntax(), most));
    return new Result(
        tuples,
        new Selection(out.slots(), List.copyOf(bound), out.parametersBefore(cursor.index())));
  }

  private void select(boolean listed) {
    require(cursor.take("SELECT"));
    List<Span> list =
        list(
            cursor.skipUntil(
                i -> tokens.is(i, ')') || tokens.isKeyword(i, "FROM", "ON", "RETURNING")));
    hasFrom = cursor.take("FROM");
    if (hasFrom) {
      from(listed || !isStar(list.get(0)));
    }
    list.forEach(this::item);
    if (cursor.take("ORDER", "BY")) {
      order(list);
    }
  }

  private void from(boolean widthShows) {
    boolean unnest = cursor.take("UNNEST");
    Span inside = bracket();
    if (unnest) {
      List<Span> arrays = list(inside);
      for (Span array : arrays) {
        columns.add(array(array, arrays.size() == 1 || !widthShows));
      }
      if (cursor.take("WITH", "ORDINALITY")) {
        columns.add(new SourceColumn.Ordinals(!bound.isEmpty()));
      }
    } else {
      values(new Cursor(tokens, inside));
    }
    if (cursor.take("AS")
        || (!cursor.done()
            && tokens.isName(cursor.index())
            && !CLAUSES.contains(tokens.word(cursor.index())))) {
      alias = name(cursor.index());
      cursor.skip();
      if (cursor.sees('(')) {
        for (Span column : list(bracket())) {
          require(column.to() == column.from() + 1 && !names.contains(name(column.from())));
          names.add(name(column.from()));
          require(names.size() <= Math.min(columns.size(), MAX_COLUMNS));
        }
      } else if (unnest && postgres && columns.size() == 1) {
        names.add(alias);
      }
    }
  }

  private void values(Cursor rows) {
    require(rows.take("VALUES"));
    List<List<Span>> cells = new ArrayList<>();
    do {
      List<Span> row = list(bracket(rows));
      require(cells.isEmpty() || cells.size() == row.size());
      for (int i = 0; i < row.size(); i++) {
        if (i == cells.size()) {
          cells.add(new ArrayList<>());
        }
        cells.get(i).add(row.get(i));
      }
    } while (rows.take(','));
    require(rows.done());
    cells.forEach(column -> columns.add(new SourceColumn.Listed(tokens, casts, column, List.of())));
  }

  /**
   * Reads an argument of UNNEST.
   *
   * @param maySpread whether the fields of a composite type could be mistaken for one column
   */
  private SourceColumn array(Span argument, boolean maySpread) {
    Cast cast = casts.of(argument);
    List<CastType> types = cast.types();
    require(types.stream().allMatch(CastType::array));
    require(!maySpread || types.isEmpty() || cast.last().kind() != CastType.Kind.UNKNOWN);
    int first = cast.operand().from();
    int end = cast.operand().to();
    if (tokens.has(first, "ARRAY", "[") && tokens.after(first + 1) == end) {
      List<Span> cells = end == first + 3 ? List.of() : list(new Span(first + 2, end - 1));
      for (Span cell : cells) {
        for (CastType type : casts.of(cell).types()) {
          require(!type.array() && !(maySpread && type.kind() == CastType.Kind.UNKNOWN));
        }
      }
      SourceColumn listed = new SourceColumn.Listed(tokens, casts, cells, types);
      // What is worked out may be an array itself.
      require(listed.repeatable());
      return listed;
    }
    require(end == first + 1);
    if (tokens.kind(first) == TokenKind.PARAMETER) {
      bound.add(
          new Selection.BoundArray(
              out.parametersBefore(first),
              tokens.end(first),
              types.isEmpty() ? null : types.get(0),
              maySpread));
      return new SourceColumn.Bound(bound.size() - 1, types);
    }
    String text = postgres && !types.isEmpty() ? tokens.string(first) : null;
    List<@Nullable String> elements =
        text == null
            ? null
            : ArrayText.elements(text, types.get(0).kind() != CastType.Kind.UNKNOWN);
    if (elements == null) {
      throw new NotUnderstood();
    }
    return new SourceColumn.Literals(elements, types);
  }

  private void item(Span written) {
    if (isStar(written)) {
      require(hasFrom && items.size() < MAX_COLUMNS);
      for (SourceColumn column : columns) {
        column.uses++;
        items.add(List.of(new Piece(new Span(written.from(), written.from()), column)));
      }
      return;
    }
    boolean labelled = tokens.isKeyword(written.to() - 2, "AS") && tokens.isName(written.to() - 1);
    Span item = new Span(written.from(), written.to() - (labelled ? 2 : 0));
    require(item.to() > item.from());
    Span operand = casts.of(item).operand();
    List<Piece> pieces = new ArrayList<>();
    int copied = item.from();
    for (Cursor in = new Cursor(tokens, item); !in.done(); ) {
      int from = in.index();
      SourceColumn column = takeTerm(in);
      if (column != null) {
        require(column.typed() || operand.equals(new Span(from, in.index())));
        column.uses++;
        pieces.add(new Piece(new Span(copied, from), column));
        copied = in.index();
      }
    }
    pieces.add(new Piece(new Span(copied, item.to()), null));
    items.add(pieces);
  }

  /** Takes the next few tokens of an item, and gives the column if they are one. */
  private @Nullable SourceColumn takeTerm(Cursor in) {
    int at = in.index();
    String word = tokens.word(at);
    if (in.takeDoubleColon() || in.take("AS")) {
      require(CastType.take(in) != null);
    } else if (!hasFrom && postgres && tokens.is(at + 1, '(') && in.take("UNNEST")) {
      List<Span> arguments = list(bracket(in));
      require(arguments.size() == 1);
      columns.add(array(arguments.get(0), false));
      return columns.get(columns.size() - 1);
    } else if (!tokens.isName(at) || KEYWORDS.contains(word)) {
      require(!in.sees(';') && !in.sees('{') && !in.sees('.'));
      in.takeToken();
    } else if (tokens.is(at + 1, '(')) {
      require(FUNCTIONS.contains(word));
      in.skip();
    } else if (tokens.isString(at + 1)) {
      require(in.takeAny("DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ", "INTERVAL"));
    } else if (!in.take("AT", "TIME", "ZONE")) {
      return takeColumn(in);
    }
    return null;
  }

  private SourceColumn takeColumn(Cursor in) {
    if (tokens.is(in.index() + 1, '.')) {
      require(name(in.index()).equals(alias));
      in.skip();
      in.skip();
    }
    require(!in.done());
    int position = names.indexOf(name(in.index()));
    require(position >= 0);
    in.skip();
    return columns.get(position);
  }

  /** Only the order in which the rows were sent. */
  private void order(List<Span> list) {
    require(takeColumn(cursor).ascending());
    // The name means an item of the list first, and that may be something else.
    String name = name(cursor.index() - 1);
    for (Span item : list) {
      boolean bare = item.to() - item.from() == (tokens.is(item.from() + 1, '.') ? 3 : 1);
      require(bare || !item.any(i -> tokens.isName(i) && name(i).equals(name)));
    }
    cursor.take("ASC");
  }

  private void write(int row) {
    String separator = row == 0 ? "(" : ", (";
    for (List<Piece> item : items) {
      out.text(separator);
      separator = ", ";
      boolean bare = item.size() < 3 && item.stream().allMatch(piece -> piece.text().isEmpty());
      for (Piece piece : item) {
        out.copy(piece.text());
        SourceColumn column = piece.column();
        if (column != null) {
          column.write(row, out.text(bare ? "" : "("));
          out.text(bare ? "" : ")");
        }
      }
    }
    out.text(")");
  }

  private boolean isStar(Span item) {
    int from = item.from();
    return tokens.is(item.to() - 1, '*')
        && (item.to() == from + 1
            || (item.to() == from + 3
                && tokens.is(from + 1, '.')
                && (alias.isEmpty() || name(from).equals(alias))));
  }

  /** A name as the database compares it. */
  private String name(int i) {
    Identifier name = tokens.identifier(i);
    if (name == null) {
      throw new NotUnderstood();
    }
    return name.quoted()
        ? name.text()
        : postgres ? name.text().toLowerCase(Locale.ROOT) : name.text().toUpperCase(Locale.ROOT);
  }

  private Span bracket() {
    return bracket(cursor);
  }

  /** Takes a round bracket, and gives what it holds. */
  private static Span bracket(Cursor in) {
    require(in.sees('('));
    int open = in.index();
    in.skip();
    return new Span(open + 1, in.index() - 1);
  }

  /** The parts between commas, of which none may be empty. */
  private List<Span> list(Span all) {
    List<Span> parts = new ArrayList<>();
    Cursor in = new Cursor(tokens, all);
    do {
      Span part = in.skipUntil(i -> tokens.is(i, ','));
      require(!part.isEmpty());
      parts.add(part);
    } while (in.take(','));
    return parts;
  }

  private static Set<String> words(String text) {
    return Set.of(text.split("\\s"));
  }
}
