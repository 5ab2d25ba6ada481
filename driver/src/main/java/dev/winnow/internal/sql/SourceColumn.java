package dev.winnow.internal.sql;

import static dev.winnow.internal.sql.NotUnderstood.require;

import dev.winnow.internal.sql.CastType.Kind;
import dev.winnow.internal.sql.Casts.Cast;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A column of a VALUES list, or an unnested array: the value that each row takes from it. */
abstract class SourceColumn {

  private static final Pattern WHOLE = Pattern.compile("0|[1-9]\\d{0,17}");
  private static final Pattern DECIMAL = Pattern.compile("(?:0|[1-9]\\d{0,17})(?:\\.\\d{1,18})?");

  /** What an array's casts make of an element. */
  final List<CastType> types;

  /** How often the query's list names it. */
  int uses;

  private SourceColumn(List<CastType> types) {
    this.types = types;
  }

  /** How many values it has; 0 if the text does not show that. */
  int size() {
    return 0;
  }

  /** Whether a value has the column's type when it stands alone, as in a calculation it must. */
  boolean typed() {
    return true;
  }

  /** Whether its values may be worked out more than once. */
  boolean repeatable() {
    return true;
  }

  /** Whether sorting by it is sure to leave the rows in their order. */
  boolean ascending() {
    return false;
  }

  abstract void writeUncast(int row, TupleWriter out);

  /** Writes a row's value. A short array gives NULL for the rows past its end. */
  final void write(int row, TupleWriter out) {
    writeUncast(row, out);
    for (CastType type : types) {
      out.text("::").text(type.element());
    }
  }

  /** The elements of an array whose text is a string. */
  static final class Literals extends SourceColumn {
    private final List<@Nullable String> elements;

    Literals(List<@Nullable String> elements, List<CastType> types) {
      super(types);
      this.elements = elements;
    }

    @Override
    int size() {
      return elements.size();
    }

    @Override
    void writeUncast(int row, TupleWriter out) {
      String element = row < size() ? elements.get(row) : null;
      Kind kind = types.get(0).kind();
      if (element == null) {
        out.text("NULL");
      } else if ((kind == Kind.INTEGER && WHOLE.matcher(element).matches())
          || (kind == Kind.DECIMAL && DECIMAL.matcher(element).matches())) {
        out.text(element);
      } else {
        // E'' reads the same whatever standard_conforming_strings is.
        out.text(element.indexOf('\\') < 0 ? "'" : "E'")
            .text(element.replace("\\", "\\\\").replace("'", "''"))
            .text("'");
      }
    }
  }

  /** The elements of an array that is a parameter. */
  static final class Bound extends SourceColumn {
    private final Selection.Slot slot;

    Bound(int array, List<CastType> types) {
      super(types);
      this.slot = new Selection.Slot(Selection.Source.ELEMENT, array);
    }

    @Override
    void writeUncast(int row, TupleWriter out) {
      out.parameter(slot);
    }
  }

  /** The numbers of {@code WITH ORDINALITY}. */
  static final class Ordinals extends SourceColumn {
    private final boolean bound;

    Ordinals(boolean bound) {
      super(List.of(CastType.named("bigint")));
      this.bound = bound;
    }

    @Override
    boolean ascending() {
      return true;
    }

    @Override
    void writeUncast(int row, TupleWriter out) {
      if (bound) {
        out.parameter(new Selection.Slot(Selection.Source.ORDINAL, 0));
      } else {
        out.text(Integer.toString(row + 1));
      }
    }
  }

  /**
   * Values that are spelled out one by one. Unless their array is cast, the database brings them to
   * one type, which each must keep when the others are left out.
   */
  static final class Listed extends SourceColumn {
    private final Tokens tokens;
    private final List<Span> cells;
    private final List<Boolean> strings = new ArrayList<>();
    private @Nullable CastType common;
    private boolean computed;

    Listed(Tokens tokens, Casts casts, List<Span> cells, List<CastType> types) {
      super(types);
      this.tokens = tokens;
      this.cells = cells;
      boolean parameters = false;
      for (Span cell : cells) {
        require(!tokens.is(cell.from(), "DEFAULT"));
        Cast cast = casts.of(cell);
        int last = cast.operand().to() - 1;
        boolean single = cast.operand().from() == last;
        boolean parameter = single && tokens.kind(last) == TokenKind.PARAMETER;
        boolean string = single && tokens.isString(last);
        computed |= !parameter && !string && !isConstant(cast.operand());
        parameters |= parameter && cast.types().isEmpty();
        strings.add(string && cast.types().isEmpty());
        if (!cast.types().isEmpty() && types.isEmpty()) {
          require(common == null || common.sameKind(cast.last()));
          common = cast.last();
        }
      }
      if (types.isEmpty() && (parameters || strings.contains(true))) {
        // These take their type from their neighbours.
        require(!computed);
        require(common == null || (!parameters && !common.array() && common.modifiers().isEmpty()));
      }
    }

    @Override
    int size() {
      return cells.size();
    }

    @Override
    boolean typed() {
      return !types.isEmpty();
    }

    @Override
    boolean repeatable() {
      return !computed;
    }

    @Override
    boolean ascending() {
      long last = -1;
      for (Span cell : cells) {
        String text = tokens.text(cell.from(), cell.to());
        if (!WHOLE.matcher(text).matches() || Long.parseLong(text) <= last) {
          return false;
        }
        last = Long.parseLong(text);
      }
      return types.isEmpty();
    }

    @Override
    void writeUncast(int row, TupleWriter out) {
      if (row >= size()) {
        out.text("NULL");
        return;
      }
      Span cell = cells.get(row);
      boolean enclosed = !types.isEmpty() && cell.to() - cell.from() > 1;
      out.text(enclosed ? "(" : "").copy(cell).text(enclosed ? ")" : "");
      // A string among whole numbers may fit a wider type than the last of them has.
      // SQLite gives each value its own type.
      if (common != null
          && common.kind() != Kind.INTEGER
          && strings.get(row)
          && tokens.family() != Family.SQLITE_OR_SQL_SERVER) {
        out.text("::").text(common.element());
      }
    }

    private boolean isConstant(Span value) {
      int last = value.to() - 1;
      return value.from() == last
          ? tokens.kind(last) == TokenKind.NUMBER || tokens.isAny(last, "NULL", "TRUE", "FALSE")
          : value.from() == last - 1
              && tokens.is(value.from(), '-')
              && tokens.kind(last) == TokenKind.NUMBER;
    }
  }
}
