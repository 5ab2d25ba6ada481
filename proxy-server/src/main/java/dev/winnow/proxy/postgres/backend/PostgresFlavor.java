package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.vendor.Dialects;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** PostgreSQL itself. */
public final class PostgresFlavor implements ServerFlavor {
  @Override
  public Dialect dialect() {
    return Dialects.postgres();
  }

  @Override
  public Syntax syntax(boolean standardStrings) {
    Set<Syntax.Feature> features =
        EnumSet.of(
            Syntax.Feature.NESTED_COMMENTS,
            Syntax.Feature.DOLLAR_QUOTES,
            Syntax.Feature.ESCAPE_STRINGS,
            Syntax.Feature.DOUBLED_QUESTION_MARK);
    if (!standardStrings) {
      features.add(Syntax.Feature.BACKSLASH_ESCAPES);
    }
    return new Syntax(features);
  }

  @Override
  public boolean has(Feature feature) {
    return true;
  }

  @Override
  public boolean lacksSetting(String sql) {
    return false;
  }

  @Override
  public @Nullable UnaryOperator<String> keyQuery(List<String> columns) {
    return null;
  }

  @Override
  public int vendorCode(String message) {
    return 0;
  }

  @Override
  public void checkCopy() {}
}
