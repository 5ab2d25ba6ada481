package dev.winnow.internal.sql;

import static dev.winnow.internal.sql.Syntax.Feature.BACKSLASH_ESCAPES;
import static dev.winnow.internal.sql.Syntax.Feature.BACKTICK_NAMES;
import static dev.winnow.internal.sql.Syntax.Feature.BRACKET_NAMES;
import static dev.winnow.internal.sql.Syntax.Feature.DOLLAR_QUOTES;
import static dev.winnow.internal.sql.Syntax.Feature.DOUBLED_QUESTION_MARK;
import static dev.winnow.internal.sql.Syntax.Feature.DOUBLE_QUOTED_STRINGS;
import static dev.winnow.internal.sql.Syntax.Feature.ESCAPE_STRINGS;
import static dev.winnow.internal.sql.Syntax.Feature.MYSQL_COMMENTS;
import static dev.winnow.internal.sql.Syntax.Feature.NAMED_PARAMETERS;
import static dev.winnow.internal.sql.Syntax.Feature.NESTED_COMMENTS;
import static dev.winnow.internal.sql.Syntax.Feature.Q_QUOTES;
import static dev.winnow.internal.sql.Syntax.Feature.SLASH_COMMENTS;
import static org.assertj.core.api.Assertions.assertThat;

/** The lexical rules of each database in its default mode. */
public enum Vendor {
  H2,
  MYSQL,
  PG,
  SQLITE,
  MSSQL,
  ORACLE;

  public Syntax syntax() {
    return switch (this) {
      case H2 -> Syntax.of(BACKTICK_NAMES, SLASH_COMMENTS, NESTED_COMMENTS, DOLLAR_QUOTES);
      case MYSQL ->
          Syntax.of(BACKSLASH_ESCAPES, DOUBLE_QUOTED_STRINGS, BACKTICK_NAMES, MYSQL_COMMENTS);
      case PG -> Syntax.of(NESTED_COMMENTS, DOLLAR_QUOTES, ESCAPE_STRINGS, DOUBLED_QUESTION_MARK);
      case SQLITE -> Syntax.of(BACKTICK_NAMES, BRACKET_NAMES, NAMED_PARAMETERS);
      case MSSQL -> Syntax.of(BRACKET_NAMES, NESTED_COMMENTS);
      case ORACLE -> Syntax.of(Q_QUOTES);
    };
  }

  Recognised recognise(String sql) {
    return Recogniser.recognise(sql, syntax(), true);
  }

  InsertText insert(String sql) {
    Recognised recognised = recognise(sql);
    assertThat(recognised).as(sql).isInstanceOf(InsertText.class);
    return (InsertText) recognised;
  }

  ValueText value(String text) {
    return insert("INSERT INTO t VALUES (" + text + ")").tuples().get(0).values().get(0);
  }
}
