package dev.winnow.proxy.postgres.demo;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.vendor.Dialects;
import dev.winnow.proxy.postgres.backend.ServerFlavor;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How H2's server departs from PostgreSQL's protocol. */
final class H2Flavor implements ServerFlavor {
  private static final Syntax SYNTAX =
      Syntax.of(
          Syntax.Feature.NESTED_COMMENTS,
          Syntax.Feature.DOLLAR_QUOTES,
          Syntax.Feature.DOUBLED_QUESTION_MARK,
          Syntax.Feature.BACKTICK_NAMES,
          Syntax.Feature.SLASH_COMMENTS);
  private static final Pattern CODE = Pattern.compile("\\[(\\d{4,5})-\\d{3}]");

  @Override
  public Dialect dialect() {
    return Dialects.h2();
  }

  /** It poses as PostgreSQL 8. */
  @Override
  public void checkVersion(String version) {}

  @Override
  public Syntax syntax(boolean standardStrings) {
    return SYNTAX;
  }

  @Override
  public boolean has(Feature feature) {
    return false;
  }

  @Override
  public boolean lacksSetting(String sql) {
    Cursor cursor = new Cursor(sql, SYNTAX);
    return cursor.take("SET")
        && cursor.takeAny("EXTRA_FLOAT_DIGITS", "APPLICATION_NAME")
        && cursor.take('=')
        && (cursor.takeString() != null || cursor.takeNumber() != null)
        && cursor.done();
  }

  /** The insert loses its semicolon, and the line break ends a comment. */
  @Override
  public UnaryOperator<String> keyQuery(List<String> columns) {
    return insert ->
        "SELECT "
            + String.join(", ", columns)
            + " FROM FINAL TABLE ("
            + Recogniser.split(insert, SYNTAX).get(0)
            + "\n)";
  }

  @Override
  public int vendorCode(String message) {
    Matcher code = CODE.matcher(message.substring(Math.max(0, message.lastIndexOf('['))));
    return code.matches() ? Integer.parseInt(code.group(1)) : 0;
  }

  @Override
  public void checkCopy() throws DatabaseError {
    throw DatabaseError.own(
        "0A000",
        "The demo database is H2, which has no COPY. Send INSERTs, or start the proxy with --target postgresql://HOST:PORT.");
  }
}
