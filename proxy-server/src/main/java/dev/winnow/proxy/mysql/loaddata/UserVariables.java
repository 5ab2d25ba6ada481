package dev.winnow.proxy.mysql.loaddata;

import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Words;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the names of user variables. */
public final class UserVariables {
  private UserVariables() {}

  /** Takes {@code @name}, with or without quotes, and gives the name; null if none comes next. */
  public static @Nullable String take(Words words) {
    if (words.take('@')) {
      Identifier name = words.takeName();
      return name == null ? Objects.requireNonNullElse(words.takeString(), "") : name.text();
    }
    String variable = words.takeVariable();
    return variable == null ? null : variable.substring(1);
  }
}
