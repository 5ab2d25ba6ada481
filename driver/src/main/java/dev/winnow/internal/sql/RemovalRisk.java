package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.List;

/**
 * What one statement may take from the rows that are stored, by deleting or overwriting them. An
 * insert takes nothing, even with an upsert clause: it states the row that it leaves.
 *
 * @param names those that may be the tables in question
 */
public record RemovalRisk(Kind kind, List<List<Identifier>> names) {
  /** How far it reaches. */
  public enum Kind {
    NONE,
    /** It deletes or updates rows. */
    ROWS,
    /** It drops the named tables, or parts of them. */
    TABLES,
    /** It drops tables that it does not name. */
    SCHEMAS,
    /** It runs code that its text does not show. */
    UNKNOWN
  }

  private static final RemovalRisk NONE = new RemovalRisk(Kind.NONE, List.of());

  public static RemovalRisk of(String sql, Syntax syntax) {
    Cursor cursor = new Cursor(sql, syntax);
    if (cursor.takeAny("DELETE", "TRUNCATE", "UPDATE")) {
      return new RemovalRisk(Kind.ROWS, names(cursor));
    }
    if (cursor.takeAny("CALL", "EXEC", "EXECUTE", "RUNSCRIPT")) {
      return new RemovalRisk(Kind.UNKNOWN, List.of());
    }
    if (cursor.take("CREATE", "OR", "REPLACE")) {
      return cursor.take("TABLE")
          ? new RemovalRisk(Kind.TABLES, List.of(cursor.takeQualifiedName()))
          : ofSchemas(cursor);
    }
    if (cursor.take("DROP")) {
      return cursor.takeAny("TABLE", "TABLES")
          ? new RemovalRisk(Kind.TABLES, names(cursor))
          : ofSchemas(cursor);
    }
    if (cursor.take("ALTER")) {
      cursor.takeAny("ONLINE");
      cursor.takeAny("IGNORE");
      return cursor.take("TABLE") ? ofAlteration(cursor) : NONE;
    }
    boolean holdsOthers =
        cursor.sees('(') || cursor.takeAny("WITH", "MERGE", "DO", "BEGIN", "DECLARE", "IF");
    return holdsOthers && removesWithin(Mentions.of(sql, syntax).tokens())
        ? new RemovalRisk(Kind.ROWS, List.of())
        : NONE;
  }

  private static RemovalRisk ofSchemas(Cursor cursor) {
    return cursor.takeAny("SCHEMA", "DATABASE", "ALL", "OWNED")
        ? new RemovalRisk(Kind.SCHEMAS, List.of())
        : NONE;
  }

  private static RemovalRisk ofAlteration(Cursor cursor) {
    cursor.take("IF", "EXISTS");
    cursor.take("ONLY");
    List<Identifier> table = cursor.takeQualifiedName();
    while (!cursor.done()) {
      if (cursor.takeAny("TRUNCATE", "DISCARD", "EXCHANGE") || dropsValues(cursor)) {
        return new RemovalRisk(Kind.TABLES, List.of(table));
      }
      cursor.skip();
    }
    return NONE;
  }

  private static boolean dropsValues(Cursor cursor) {
    return cursor.take("DROP")
        && !cursor.takeAny("CONSTRAINT", "INDEX", "KEY", "FOREIGN", "PRIMARY", "CHECK", "UNIQUE")
        && !cursor.takeAny("DEFAULT", "NOT", "IDENTITY", "EXPRESSION");
  }

  private static boolean removesWithin(List<String> words) {
    for (int i = 1; i < words.size(); i++) {
      String before = words.get(i - 1);
      boolean removes =
          switch (words.get(i)) {
            case "DELETE", "UPDATE", "TRUNCATE" ->
                !List.of("ON", "FOR", "KEY", "DO").contains(before);
            case "TABLE", "SCHEMA" -> before.equals("DROP");
            default -> false;
          };
      if (removes) {
        return true;
      }
    }
    return false;
  }

  private static List<List<Identifier>> names(Cursor cursor) {
    List<List<Identifier>> names = new ArrayList<>();
    while (!cursor.done() && !cursor.takeAny("WHERE", "SET")) {
      if (!cursor.takeAny("FROM", "TABLE", "IF", "EXISTS")) {
        List<Identifier> name = cursor.takeQualifiedName();
        if (name.isEmpty()) {
          cursor.skip();
        } else {
          names.add(name);
        }
      }
    }
    return names;
  }
}
