package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.statement.TextInsert;
import java.util.Collections;
import java.util.List;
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

  private final Settings settings;
  private @Nullable ResultShape shape;
  // Working these out is slow, and row after row asks for the same.
  private @Nullable ReturnPlan lastPlan;
  private @Nullable Merged lastMerged;

  public InsertForm(InsertText text, Syntax syntax, boolean prepared, KeyRequest keys) {
    super(text, expression -> false);
    this.settings = new Settings(syntax, prepared, keys);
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

  /** Adds the rows of one execution with these parameters. */
  public void addRows(Object[] parameters, List<JdbcRow> into) {
    for (int i = 0; i < rowCount(); i++) {
      into.add(new JdbcRow(this, i, parameters, null));
    }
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
    return template()
        && text().sharesAStatement()
        && !upsert()
        && !ignoresIdentityValues()
        && text().tuples().get(0).values().stream().allMatch(value -> value.text().equals("?"));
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
}
