package dev.winnow.internal.sql;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The type that a cast names.
 *
 * @param name its unqualified name in upper case, the same for all spellings of a {@link Kind}
 * @param element its text, less what makes it an array
 * @param modifiers the tokens in its brackets, such as a length
 */
public record CastType(
    Kind kind, String name, String element, List<String> modifiers, boolean array) {

  /** Built-in types, of which a cast from one to another of its kind keeps or refuses a value. */
  public enum Kind {
    INTEGER,
    DECIMAL,
    DOUBLE,
    BOOLEAN,
    TEXT,
    UUID,
    DATE,
    /** Any other type that is known to be built in. */
    BUILT_IN,
    UNKNOWN
  }

  /** The type of this name, as a catalog gives it. */
  public static CastType named(String name) {
    return of(name.toUpperCase(Locale.ROOT), name, List.of(), false);
  }

  /** Takes a type; null if none comes next. */
  static @Nullable CastType take(Cursor cursor) {
    int from = cursor.index();
    List<Identifier> parts = cursor.takeQualifiedName();
    if (parts.isEmpty()) {
      return null;
    }
    String name = parts.get(parts.size() - 1).text().toUpperCase(Locale.ROOT);
    if (cursor.take("VARYING") || cursor.take("LARGE", "OBJECT")) {
      name = name.equals("CHAR") || name.equals("CHARACTER") ? "VARCHAR" : name + " VARYING";
    }
    cursor.take("PRECISION");
    List<String> modifiers = cursor.takeBracket();
    if (cursor.take("WITH", "TIME", "ZONE")) {
      name += "TZ";
    } else {
      cursor.take("WITHOUT", "TIME", "ZONE");
    }
    String element = cursor.textSince(from);
    boolean array = cursor.take("ARRAY");
    while (cursor.take('[')) {
      array = true;
      if (!cursor.take(']')) {
        return null;
      }
    }
    return of(name, element, modifiers, array);
  }

  private static CastType of(String name, String element, List<String> modifiers, boolean array) {
    Kind kind =
        switch (name) {
          case "SMALLINT", "INT", "INTEGER", "BIGINT", "INT2", "INT4", "INT8" -> Kind.INTEGER;
          case "NUMERIC", "DECIMAL", "DEC" -> Kind.DECIMAL;
          case "DOUBLE", "FLOAT", "FLOAT8" -> Kind.DOUBLE;
          case "BOOL", "BOOLEAN" -> Kind.BOOLEAN;
          case "TEXT", "VARCHAR" -> Kind.TEXT;
          case "UUID" -> Kind.UUID;
          case "DATE" -> Kind.DATE;
          case "TIME", "TIMETZ", "TIMESTAMP", "TIMESTAMPTZ", "INTERVAL" -> Kind.BUILT_IN;
          case "CHAR", "CHARACTER", "BPCHAR", "BYTEA", "JSON", "JSONB", "XML" -> Kind.BUILT_IN;
          case "REAL", "FLOAT4", "MONEY", "INET", "CIDR", "MACADDR" -> Kind.BUILT_IN;
          default -> Kind.UNKNOWN;
        };
    return new CastType(kind, name, element, modifiers, array);
  }

  /** Whether a value of this type is the same value as one of the other, modifiers aside. */
  public boolean sameKind(CastType other) {
    return kind == other.kind
        && ((kind != Kind.BUILT_IN && kind != Kind.UNKNOWN) || name.equals(other.name));
  }

  /** Some types have a length or a scale even when none is written: CHAR is CHAR(1). */
  boolean impliesLimit(Family family) {
    return switch (name) {
      case "CHAR", "CHARACTER", "NCHAR", "BIT", "BINARY", "NAME" -> true;
      case "REAL", "FLOAT4", "MONEY", "SIGNED", "UNSIGNED", "YEAR" -> true;
      case "DECIMAL", "DEC", "NUMERIC", "FLOAT", "TIME", "TIMETZ", "DATETIME" ->
          family != Family.POSTGRESQL;
      default -> false;
    };
  }

  /** Whether its modifiers are a length or a scale that {@link #leaves} can judge. */
  boolean hasKnownLimit() {
    return !array
        && (kind == Kind.TEXT || kind == Kind.DECIMAL)
        && modifiers.stream()
            .allMatch(
                token ->
                    !token.isEmpty()
                        && token.length() < 9
                        && token.chars().allMatch(CastType::digitOrComma))
        && (modifiers.size() == 1 || modifiers.size() == 3)
        && !modifiers.get(modifiers.size() - 1).equals(",");
  }

  /** Whether its length or scale is sure to leave the value as it is, or else to refuse it. */
  public boolean leaves(@Nullable Object value) {
    int last = Integer.parseInt(modifiers.get(modifiers.size() - 1));
    if (kind == Kind.TEXT) {
      return value == null
          || (value instanceof String text && text.codePointCount(0, text.length()) <= last);
    }
    int scale = modifiers.size() == 1 ? 0 : last;
    if (value instanceof BigDecimal number) {
      return number.scale() <= scale;
    }
    if (value != null && !(value instanceof Number || value instanceof String)) {
      return false;
    }
    String text = Objects.toString(value, "").toUpperCase(Locale.ROOT);
    int point = text.indexOf('.');
    // The server takes 15 digits of a double, and 6 of a float.
    boolean cut = value instanceof Float || (value instanceof Double && text.length() > 16);
    return !cut && !text.contains("E-") && (point < 0 || text.length() - point - 1 <= scale);
  }

  private static boolean digitOrComma(int unit) {
    return unit == ',' || Lexer.isDigit((char) unit);
  }
}
