package dev.winnow.internal.engine;

import dev.winnow.internal.dialect.QuotedNames;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the list in {@code SET CONSTRAINTS a, b IMMEDIATE}. */
public final class ConstraintNames {
  private ConstraintNames() {}

  /** The names without their schemas; empty for {@code ALL}, and for any other text. */
  public static Set<String> madeImmediateBy(Command command) {
    Cursor cursor = new Cursor(command.sql(), command.syntax());
    if (!cursor.take("SET", "CONSTRAINTS") || cursor.take("ALL")) {
      return Set.of();
    }
    Set<String> names = new HashSet<>();
    do {
      List<Identifier> parts = cursor.takeQualifiedName();
      if (parts.isEmpty()) {
        return Set.of();
      }
      Identifier name = parts.get(parts.size() - 1);
      names.add(name.quoted() ? name.text() : QuotedNames.asciiLowerCase(name.text()));
    } while (cursor.take(','));
    return cursor.take("IMMEDIATE") && cursor.done() ? names : Set.of();
  }
}
