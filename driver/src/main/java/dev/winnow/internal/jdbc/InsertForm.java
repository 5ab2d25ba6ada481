package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.binding.BoundArrays;
import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Selection;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.statement.TextInsert;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT as the application gave it to JDBC. Its parameters are those of {@link BoundValues}.
 */
public final class InsertForm extends TextInsert<Object> {
  private record Settings(Syntax syntax, boolean prepared, KeyRequest keys)
      implements Context<Object> {
    @Override
    public InsertForm read(String sql) {
      return new InsertForm(
          (InsertText) Recogniser.recognise(sql, syntax, prepared), syntax, prepared, keys);
    }
  }

  private record Merged(InsertText single, int rows, String sql) {}

  /** The statement with casts for its arrays; null if it is then not understood. */
  private record Typed(List<@Nullable String> casts, @Nullable InsertForm form) {}

  private final Settings settings;
  private final boolean bare;
  private @Nullable ResultShape shape;
  // Working these out is slow, and row after row asks for the same.
  private @Nullable ReturnPlan lastPlan;
  private @Nullable Merged lastMerged;
  private @Nullable Typed lastTyped;
  private List<Column> filled = List.of();

  public InsertForm(InsertText text, Syntax syntax, boolean prepared, KeyRequest keys) {
    super(text, expression -> false);
    this.settings = new Settings(syntax, prepared, keys);
    this.bare =
        template()
            && text.selection() == null
            && text.tuples().get(0).values().stream().allMatch(value -> value.text().equals("?"));
  }

  public KeyRequest keys() {
    return settings.keys();
  }

  /** The columns that the statement gives back; null until the database has given any. */
  public @Nullable ResultShape shape() {
    return shape;
  }

  /** Notes the columns that the statement gives back. */
  public void gives(ResultShape given) {
    shape = given;
  }

  /**
   * Adds the rows of one execution with these parameters. Empty arrays give none.
   *
   * @return false if an array cannot be divided into rows, so that the execution must stay strict
   */
  public boolean addRows(Object[] parameters, List<JdbcRow> into) {
    Selection selection = text().selection();
    if (selection == null) {
      add(parameters, into);
      return true;
    }
    List<Selection.Elements<Object>> elements = new ArrayList<>();
    List<@Nullable String> casts = new ArrayList<>();
    for (Selection.BoundArray array : selection.arrays()) {
      BoundArrays.Divided divided =
          BoundArrays.divide(
              parameters[array.parameter()],
              array,
              syntax().has(Syntax.Feature.ESCAPE_STRINGS)
                  && !syntax().has(Syntax.Feature.SLASH_COMMENTS));
      if (divided == null) {
        return false;
      }
      elements.add(divided.elements());
      casts.add(divided.cast());
    }
    InsertForm form = casts.stream().allMatch(Objects::isNull) ? this : withCasts(selection, casts);
    if (form != null) {
      form.add(selection.spread(parameters, elements, Long::valueOf, Object[]::new), into);
    }
    return form != null;
  }

  /** The row of one execution, for a text that has one row and binds no arrays. */
  public JdbcRow row(Object[] parameters, RowSource source) {
    return new JdbcRow(this, 0, parameters, source);
  }

  @Override
  public boolean returnsRows() {
    return keys().any() || super.returnsRows();
  }

  @Override
  public boolean mayReturn(Column column) {
    if (returning() != null) {
      return super.mayReturn(column);
    }
    return keys().any()
        && (column.identity()
            || !keys().byName()
            || keys().names().stream().anyMatch(column.name()::equalsIgnoreCase));
  }

  @Override
  protected Context<Object> context() {
    return settings;
  }

  boolean prepared() {
    return settings.prepared();
  }

  /** Whether the text is no more than a table, its columns and a bare parameter for each. */
  boolean onlyParameters() {
    return bare && text().sharesAStatement() && !upsert() && !ignoresIdentityValues();
  }

  /** Whether it has one row, each of whose values is just a parameter. */
  boolean bare() {
    return bare;
  }

  ReturnPlan returnPlan(WriteOptions options, Dialect dialect) {
    if (lastPlan == null
        || lastPlan.options().answered() != options.answered()
        || !lastPlan.options().readBack().equals(options.readBack())) {
      lastPlan = ReturnPlan.of(text(), keys(), options, dialect);
    }
    return lastPlan;
  }

  /** A one-row text of this statement, with its row repeated. */
  String merged(String sql, int rows) {
    Merged known = lastMerged;
    if (known == null || !known.single().sql().equals(sql) || known.rows() != rows) {
      InsertText single =
          known != null && known.single().sql().equals(sql)
              ? known.single()
              : (InsertText) Recogniser.recognise(sql, settings.syntax(), true);
      known =
          new Merged(
              single, rows, single.sqlFor(Collections.nCopies(rows, single.tuples().get(0))));
      lastMerged = known;
    }
    return known.sql();
  }

  private void add(Object[] execution, List<JdbcRow> into) {
    for (int i = 0, rows = rowCount(execution); i < rows; i++) {
      into.add(new JdbcRow(this, i, execution, null));
    }
  }

  /** Casts each array to the type that it has anyway, so that its elements have that type too. */
  private @Nullable InsertForm withCasts(Selection selection, List<@Nullable String> casts) {
    Typed known = lastTyped;
    if (known == null || !known.casts().equals(casts)) {
      StringBuilder sql = new StringBuilder(text().sql());
      for (int i = casts.size() - 1; i >= 0; i--) {
        sql.insert(
            selection.arrays().get(i).offset(),
            casts.get(i) == null ? "" : "::" + casts.get(i) + "[]");
      }
      known =
          new Typed(
              casts,
              Recogniser.recognise(sql.toString(), syntax(), true) instanceof InsertText typed
                  ? new InsertForm(typed, syntax(), true, keys())
                  : null);
      lastTyped = known;
    }
    return known.form();
  }

  @Override
  public void fills(List<Column> columns) {
    filled = columns;
  }

  /** The columns that its values go to; empty before the first row is judged. */
  List<Column> filled() {
    return filled;
  }
}
