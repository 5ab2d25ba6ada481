package dev.winnow.internal.sql;

import java.util.HashSet;
import java.util.Set;

/** The lexical rules of one session: what is a string, a quoted name or a comment. */
public record Syntax(Set<Feature> features) {
  /** A rule beyond standard SQL's {@code 'strings'}, {@code "names"} and two comment forms. */
  public enum Feature {
    /** A backslash escapes the next character in a string. */
    BACKSLASH_ESCAPES,
    /** Double quotes enclose a string, not a name. */
    DOUBLE_QUOTED_STRINGS,
    /** Backticks enclose a name. */
    BACKTICK_NAMES,
    /** Square brackets enclose a name. */
    BRACKET_NAMES,
    /** {@code #} comments, {@code --} only before white space, and executable comments. */
    MYSQL_COMMENTS,
    /** {@code //} starts a comment. */
    SLASH_COMMENTS,
    /** Block comments nest. */
    NESTED_COMMENTS,
    /** {@code $tag$ text $tag$}. */
    DOLLAR_QUOTES,
    /** {@code E'text'} takes backslash escapes. */
    ESCAPE_STRINGS,
    /** {@code ??} in a prepared statement is an operator, not two parameters. */
    DOUBLED_QUESTION_MARK,
    /** {@code :name}, {@code @name} and {@code $name} are parameters. */
    NAMED_PARAMETERS,
    /** Oracle's {@code q'[text]'}. */
    Q_QUOTES,
    /** {@code U&"name"} takes Unicode escapes. */
    UNICODE_NAMES
  }

  public Syntax {
    features = Set.copyOf(features);
  }

  public static Syntax of(Feature... features) {
    return new Syntax(Set.of(features));
  }

  /** These rules, and one more if the session's settings turn it on. */
  public Syntax with(Feature feature, boolean on) {
    Set<Feature> all = new HashSet<>(features);
    return on && all.add(feature) ? new Syntax(all) : this;
  }

  public boolean has(Feature feature) {
    return features.contains(feature);
  }
}
