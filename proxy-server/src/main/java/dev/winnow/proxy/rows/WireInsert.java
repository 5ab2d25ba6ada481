package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Selection;
import dev.winnow.internal.sql.ValueText;
import dev.winnow.internal.statement.TextInsert;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An INSERT as a client sent or prepared it. */
public final class WireInsert extends TextInsert<Parameter> {
  private record Settings(TextRules rules, List<Column> filled) implements Context<Parameter> {
    @Override
    public WireInsert read(String sql) {
      WireInsert insert =
          new WireInsert(
              (InsertText) Recogniser.recognise(sql, rules.syntax(), rules.prepared()), rules);
      insert.fills(filled);
      return insert;
    }
  }

  private static final Selection.Elements<Parameter> ONE_NULL =
      new Selection.Elements<>(List.of(Parameter.own(null)), Parameter.own(null));

  private final TextRules textRules;
  private final IdentityHashMap<ValueText, byte[]> binaryLiterals;
  private List<Column> filled = List.of();

  public WireInsert(InsertText text, TextRules textRules) {
    this(text, textRules, new IdentityHashMap<>(0));
  }

  private WireInsert(
      InsertText text, TextRules textRules, IdentityHashMap<ValueText, byte[]> binaryLiterals) {
    super(
        text,
        expression ->
            binaryLiterals.computeIfAbsent(
                    expression, value -> textRules.binaryLiteral(value.text()))
                != null);
    this.textRules = textRules;
    this.binaryLiterals = binaryLiterals;
  }

  public TextRules spelling() {
    return textRules;
  }

  /**
   * The rows of one execution, which has a parameter for each {@code ?} in turn. If it binds
   * arrays, one row with NULL for their elements stands for the whole statement.
   */
  public List<WireRow> rows(List<Parameter> parameters) {
    Selection selection = text().selection();
    return rows(
        parameters,
        selection == null ? List.of() : Collections.nCopies(selection.arrays().size(), ONE_NULL));
  }

  /** The same, given the elements of each array that it binds. Empty arrays give no rows. */
  public List<WireRow> rows(
      List<Parameter> parameters, List<Selection.Elements<Parameter>> arrays) {
    Selection selection = text().selection();
    Parameter[] execution = parameters.toArray(new Parameter[0]);
    if (selection != null) {
      execution =
          selection.spread(
              execution, arrays, number -> Parameter.own((long) number), Parameter[]::new);
    }
    int count = rowCount(execution);
    List<WireRow> rows = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      rows.add(new WireRow(this, i, execution, null));
    }
    return rows;
  }

  @Override
  public void fills(List<Column> columns) {
    filled = columns;
  }

  @Override
  protected Context<Parameter> context() {
    return new Settings(textRules, filled);
  }

  List<Column> filled() {
    return filled;
  }

  /** Null unless the value is a string of bytes, whose meaning only the client's bytes tell. */
  byte @Nullable [] binaryLiteral(ValueText value) {
    return binaryLiterals.get(value);
  }
}
