package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TextInsertShape;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.ReturningList;
import dev.winnow.internal.sql.ValueText;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An INSERT as a client sent or prepared it. */
public final class WireInsert implements TextInsertShape {
  private final InsertText text;
  private final TextRules textRules;
  private final BitSet computed = new BitSet(0);
  private final IdentityHashMap<ValueText, byte[]> binaryLiterals = new IdentityHashMap<>(0);
  private final @Nullable ReturningList returning;
  private List<Column> filled = List.of();

  public WireInsert(InsertText text, TextRules textRules) {
    this.text = text;
    this.textRules = textRules;
    this.returning = text.returningList();
    for (int i = 0; i < text.tuples().size(); i++) {
      for (ValueText value : text.tuples().get(i).values()) {
        byte[] bytes =
            value.form() == ValueText.Form.EXPRESSION
                ? BinaryLiterals.bytes(value.text(), textRules)
                : null;
        if (bytes != null) {
          binaryLiterals.put(value, bytes);
        } else if (value.form() == ValueText.Form.EXPRESSION) {
          computed.set(i);
        }
      }
    }
  }

  @Override
  public InsertText text() {
    return text;
  }

  public TextRules spelling() {
    return textRules;
  }

  /** The rows of one execution, which has a parameter for each {@code ?} in turn. */
  public List<WireRow> rows(List<Parameter> parameters) {
    Execution execution = new Execution(parameters);
    List<WireRow> rows = new ArrayList<>(text.tuples().size());
    for (int i = 0; i < text.tuples().size(); i++) {
      rows.add(new WireRow(this, i, execution, null, null));
    }
    return rows;
  }

  @Override
  public boolean returnsRows() {
    return returning != null;
  }

  @Override
  public boolean mayReturn(Column column) {
    return returning != null && returning.mayInclude(column.name());
  }

  @Override
  public boolean template() {
    return text.tuples().size() == 1 && text.parameterCount() > 0;
  }

  @Override
  public void fills(List<Column> columns) {
    filled = columns;
  }

  List<Column> filled() {
    return filled;
  }

  /** Null unless the value is a string of bytes, whose meaning only the client's bytes tell. */
  byte @Nullable [] binaryLiteral(ValueText value) {
    return binaryLiterals.get(value);
  }

  boolean computed(int tuple) {
    return computed.get(tuple);
  }
}
