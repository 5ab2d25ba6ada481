package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TextInsertShape;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.ReturningList;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.ValueText;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An INSERT as the application prepared or sent it. */
public final class InsertForm implements TextInsertShape {
  private final InsertText text;
  private final Syntax syntax;
  private final boolean prepared;
  private final KeyRequest keys;
  private final ValueText[][] values;
  private final BitSet computed = new BitSet();
  private final boolean template;
  final @Nullable ReturningList returning;
  private @Nullable ResultShape shape;
  // Working these out is slow, and row after row asks for the same.
  @Nullable ReturnPlan lastReading;
  PinnedSql.@Nullable Known lastPinned;
  private @Nullable Merged lastMerged;

  private record Merged(InsertText single, int rows, String sql) {}

  public InsertForm(InsertText text, Syntax syntax, boolean prepared, KeyRequest keys) {
    this.text = text;
    this.syntax = syntax;
    this.prepared = prepared;
    this.keys = keys;
    this.returning = text.returningList();
    this.template = text.tuples().size() == 1 && text.parameterCount() > 0;
    this.values = new ValueText[text.tuples().size()][];
    for (int i = 0; i < values.length; i++) {
      values[i] = text.tuples().get(i).values().toArray(ValueText[]::new);
      for (ValueText value : values[i]) {
        if (value.form() == ValueText.Form.EXPRESSION) {
          computed.set(i);
        }
      }
    }
  }

  @Override
  public InsertText text() {
    return text;
  }

  public KeyRequest keys() {
    return keys;
  }

  /** The columns that the statement gives back; null until the database has given any. */
  public @Nullable ResultShape shape() {
    return shape;
  }

  /** Adds the rows of one execution with these parameters. */
  public void addRows(Object[] parameters, List<JdbcRow> into) {
    for (int i = 0; i < values.length; i++) {
      into.add(new JdbcRow(this, i, parameters, null, null));
    }
  }

  public int rowCount() {
    return values.length;
  }

  @Override
  public boolean returnsRows() {
    return keys.any() || text.returning() != null;
  }

  @Override
  public boolean mayReturn(Column column) {

    if (returning != null) {
      return returning.mayInclude(column.name());
    }
    return keys.any()
        && (column.identity()
            || !keys.byName()
            || keys.names().stream().anyMatch(column.name()::equalsIgnoreCase));
  }

  @Override
  public boolean template() {
    return template;
  }

  /** Whether several executions could be one statement, as far as the text shows. */
  boolean mergeable() {
    return template && !computed(0) && text.sharesAStatement();
  }

  /** Whether the text is no more than a table, its columns and a bare parameter for each. */
  boolean onlyParameters() {
    return mergeable()
        && !ignoresIdentityValues()
        && Arrays.stream(values[0]).allMatch(value -> value.text().equals("?"));
  }

  /** A one-row text of this statement, with its row repeated. */
  String merged(String sql, int rows) {
    Merged known = lastMerged;
    if (known == null || !known.single().sql().equals(sql) || known.rows() != rows) {
      InsertText single =
          known != null && known.single().sql().equals(sql)
              ? known.single()
              : (InsertText) Recogniser.recognise(sql, syntax, true);
      known =
          new Merged(
              single, rows, single.sqlFor(Collections.nCopies(rows, single.tuples().get(0))));
      lastMerged = known;
    }
    return known.sql();
  }

  Syntax syntax() {
    return syntax;
  }

  boolean prepared() {
    return prepared;
  }

  ValueText[] values(int tuple) {
    return values[tuple];
  }

  boolean computed(int tuple) {
    return computed.get(tuple);
  }

  /** Notes the columns that the statement gives back. */
  public void gives(ResultShape given) {
    shape = given;
  }
}
