package dev.winnow.internal.dialect;

import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All that a table does with a row's values, as SQL that a query can repeat. A dialect fills it.
 */
public final class TableExpressions {
  /** What stands before and after a value to give it its column's type. */
  public record Cast(String before, String after) {}

  private final Map<String, Cast> casts = new HashMap<>();
  private final Map<String, String> fillings = new HashMap<>();
  private final List<String> evaluated = new ArrayList<>();
  private final Map<String, String> conditions = new LinkedHashMap<>();

  /** By column. */
  public Map<String, Cast> casts() {
    return casts;
  }

  /** By column, the default or the expression that generates it. */
  public Map<String, String> fillings() {
    return fillings;
  }

  /** What is worked out for every row: generated columns, checks and the keys of indexes. */
  public List<String> evaluated() {
    return evaluated;
  }

  /**
   * By column, what is true of the values that it takes, where no cast would fail on the others.
   */
  public Map<String, String> conditions() {
    return conditions;
  }

  public void cast(String column, String type) {
    casts.put(column, new Cast("CAST(", " AS " + type + ")"));
  }

  public void generated(String column, String expression) {
    fillings.put(column, expression);
    evaluated.add(expression);
  }

  /** Adds what a CREATE TABLE statement defines. */
  public void readTable(Cursor definition) {
    for (boolean more = enterList(definition); more; more = definition.take(',')) {
      if (definition.takeAny("KEY", "UNIQUE")) {
        readKeys(definition);
      }
      boolean constraint = readCheck(definition);
      Identifier name = constraint ? null : definition.takeName();
      while (inItem(definition)) {
        if (name != null && definition.take("DEFAULT")) {
          fillings.put(name.text(), operand(definition));
        } else if (name != null && definition.take("AS")) {
          generated(name.text(), operand(definition));
        } else if (!readCheck(definition)) {
          definition.skip();
        }
      }
    }
  }

  /** Adds the keys and the condition of a CREATE INDEX statement. */
  public void readIndex(Cursor definition) {
    readKeys(definition);
    if (definition.take("WHERE")) {
      int start = definition.index();
      while (!definition.done()) {
        definition.skip();
      }
      evaluated.add(definition.textSince(start));
    }
  }

  private void readKeys(Cursor definition) {
    for (boolean more = enterList(definition); more; more = definition.take(',')) {
      int start = definition.index();
      String key = "";
      while (inItem(definition)) {
        if (!definition.takeAny("ASC", "DESC")) {
          definition.skip();
          key = definition.textSince(start);
        }
      }
      if (definition.index() > start + 1) {
        evaluated.add(key);
      }
    }
    definition.take(')');
  }

  private boolean readCheck(Cursor definition) {
    return definition.take("CHECK") && evaluated.add(operand(definition));
  }

  private static boolean enterList(Cursor definition) {
    while (!definition.done() && !definition.sees('(')) {
      definition.skip();
    }
    return definition.take('(');
  }

  private static boolean inItem(Cursor definition) {
    return !definition.done() && !definition.sees(',') && !definition.sees(')');
  }

  /** A bracket, a constant or a call. */
  private static String operand(Cursor definition) {
    int start = definition.index();
    definition.take('-');
    definition.skip();
    if (definition.sees('(')) {
      definition.skip();
    }
    return definition.textSince(start);
  }
}
