package dev.winnow.proxy.mysql.loaddata;

import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the names of user variables. */
public final class UserVariables {
  private UserVariables() {}

  /** Takes {@code @name}, with or without quotes, and gives the name; null if none comes next. */
  public static @Nullable String take(Cursor cursor) {
    if (cursor.take('@')) {
      Identifier name = cursor.takeName();
      return name == null ? Objects.requireNonNullElse(cursor.takeString(), "") : name.text();
    }
    String variable = cursor.takeVariable();
    return variable == null ? null : variable.substring(1);
  }
}
