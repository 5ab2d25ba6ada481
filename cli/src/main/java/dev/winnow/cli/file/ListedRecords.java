package dev.winnow.cli.file;

import dev.winnow.internal.sql.ValueText.Form;
import java.util.ArrayList;
import java.util.List;

/** Records whose cells are read one by one. */
public abstract class ListedRecords implements Records {
  private final List<String> texts = new ArrayList<>();
  private final List<Form> forms = new ArrayList<>();
  private long weight;

  /** Adds the next record's cells; false after the last. */
  protected abstract boolean fill();

  public final void add(Form form, String text) {
    forms.add(form);
    texts.add(text);
    weight += text.length() + 1;
  }

  @Override
  public final boolean next() {
    texts.clear();
    forms.clear();
    weight = 0;
    return fill();
  }

  public final List<String> texts() {
    return List.copyOf(texts);
  }

  @Override
  public final int size() {
    return texts.size();
  }

  @Override
  public final String text(int cell) {
    return texts.get(cell);
  }

  @Override
  public final Form form(int cell) {
    return forms.get(cell);
  }

  @Override
  public String raw() {
    return String.join("\t", texts);
  }

  @Override
  public final int weight() {
    return (int) Math.min(weight, Integer.MAX_VALUE / 2);
  }
}
