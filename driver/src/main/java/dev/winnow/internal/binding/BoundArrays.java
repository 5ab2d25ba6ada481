package dev.winnow.internal.binding;

import dev.winnow.internal.sql.ArrayText;
import dev.winnow.internal.sql.CastType;
import dev.winnow.internal.sql.CastType.Kind;
import dev.winnow.internal.sql.Selection;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Divides a bound array into parameters, one for each element. */
public final class BoundArrays {

  /**
   * An array's elements.
   *
   * @param cast the type that the statement must give them, since they lack the array's; else null
   */
  public record Divided(Selection.Elements<Object> elements, @Nullable String cast) {}

  private static final Method SET_OBJECT = setter("setObject", int.class, Object.class);
  private static final Method SET_AS = setter("setObject", int.class, Object.class, int.class);
  private static final Method SET_NULL = setter("setNull", int.class, int.class);
  private static final SetterCall NULL = absent(Types.NULL);
  private static final SetterCall NULL_TEXT = absent(Types.VARCHAR);
  private static final List<@Nullable Object> UNTYPED = List.of(Types.OTHER);

  private static final Pattern WHOLE = Pattern.compile("-?\\d{1,18}");
  private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,30}(?:\\.\\d{1,30})?");
  private static final Pattern DATE =
      Pattern.compile("[2-8]\\d{3}-\\d\\d-\\d\\d|19\\d\\d-\\d\\d-\\d\\d");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern QUALIFIED = Pattern.compile("\"[^\"]+\"\\.\"[^\"]+\"");

  /** The type that PostgreSQL's client gives to an array of each class. */
  private static final Map<Class<?>, String> TYPES =
      Map.ofEntries(
          Map.entry(short[].class, "int2"),
          Map.entry(Short[].class, "int2"),
          Map.entry(int[].class, "int4"),
          Map.entry(Integer[].class, "int4"),
          Map.entry(long[].class, "int8"),
          Map.entry(Long[].class, "int8"),
          Map.entry(float[].class, "float4"),
          Map.entry(Float[].class, "float4"),
          Map.entry(double[].class, "float8"),
          Map.entry(Double[].class, "float8"),
          Map.entry(boolean[].class, "bool"),
          Map.entry(Boolean[].class, "bool"),
          Map.entry(String[].class, "varchar"),
          Map.entry(UUID[].class, "uuid"),
          Map.entry(byte[][].class, "bytea"));

  private BoundArrays() {}

  /**
   * Null unless the parameter is sure to be an array of one dimension.
   *
   * @param postgres whether arrays have PostgreSQL's types and text
   */
  public static @Nullable Divided divide(
      Object bound, Selection.BoundArray place, boolean postgres) {
    Object value = bound instanceof SetterCall call ? call.value() : bound;
    if (value == null) {
      return new Divided(new Selection.Elements<>(List.of(), NULL), null);
    }
    if (!postgres) {
      Object array = value instanceof ArraySnapshot snapshot ? snapshot.elements() : value;
      List<Object> elements = array instanceof Object[] ? ofJavaArray(array, NULL) : null;
      return elements == null ? null : new Divided(new Selection.Elements<>(elements, NULL), null);
    }
    CastType written = place.cast();
    String own =
        value instanceof ArraySnapshot array ? array.typeName() : TYPES.get(value.getClass());
    CastType type = own != null ? CastType.named(own) : value instanceof String ? written : null;
    if (type == null) {
      return null;
    }
    // A string is bound with a type. For anything else the statement must name one.
    Object padding = type.kind() == Kind.TEXT ? NULL_TEXT : NULL;
    boolean named = type.kind() == Kind.TEXT || (written != null && written.sameKind(type));
    List<Object> elements =
        value.getClass().isArray()
            ? ofJavaArray(value, padding)
            : ofText(value.toString(), type.kind(), padding);
    return elements == null
        ? null
        : new Divided(new Selection.Elements<>(elements, padding), named ? null : spelled(type));
  }

  private static @Nullable List<Object> ofJavaArray(Object array, Object padding) {
    List<Object> elements = new ArrayList<>(Array.getLength(array));
    for (int i = 0; i < Array.getLength(array); i++) {
      Object element = Array.get(array, i);
      if (element instanceof Object[] || element instanceof java.sql.Array) {
        return null;
      }
      elements.add(element == null ? padding : parameter(element));
    }
    return elements;
  }

  private static @Nullable List<Object> ofText(String text, Kind kind, Object padding) {
    List<@Nullable String> texts = ArrayText.elements(text, kind != Kind.UNKNOWN);
    if (texts == null) {
      return null;
    }
    List<Object> elements = new ArrayList<>(texts.size());
    for (String element : texts) {
      Object value = element == null ? null : typed(element, kind);
      elements.add(
          element == null
              ? padding
              : value == null
                  ? new SetterCall(SET_AS, SetterCall.Form.AS_IS, element, UNTYPED)
                  : parameter(value));
    }
    return elements;
  }

  /** Null where only the server can tell what the text means, or that it is bad. */
  private static @Nullable Object typed(String text, Kind kind) {
    return switch (kind) {
      case TEXT -> text;
      case INTEGER -> WHOLE.matcher(text).matches() ? Long.valueOf(text) : null;
      case DECIMAL -> DECIMAL.matcher(text).matches() ? new BigDecimal(text) : null;
      case DOUBLE -> DECIMAL.matcher(text).matches() ? Double.valueOf(text) : null;
      case UUID -> UUID_TEXT.matcher(text).matches() ? UUID.fromString(text) : null;
      case DATE -> DATE.matcher(text).matches() ? date(text) : null;
      case BOOLEAN ->
          switch (text) {
            case "t", "true", "1" -> true;
            case "f", "false", "0" -> false;
            default -> null;
          };
      case BUILT_IN, UNKNOWN -> null;
    };
  }

  private static @Nullable LocalDate date(String text) {
    try {
      return LocalDate.parse(text);
    } catch (DateTimeParseException noSuchDay) {
      return null;
    }
  }

  private static Object parameter(Object value) {
    boolean impliesSetter =
        value instanceof String
            || value instanceof Integer
            || value instanceof Long
            || value instanceof BigDecimal
            || value instanceof Double
            || value instanceof Boolean;
    return impliesSetter
        ? value
        : new SetterCall(SET_OBJECT, SetterCall.Form.AS_IS, value, List.of());
  }

  /** The client quotes only a name that needs its schema. Unquoted, char is another type. */
  private static String spelled(CastType type) {
    String name = type.element();
    boolean plain = type.kind() != Kind.UNKNOWN && !name.equals("char");
    return plain || QUALIFIED.matcher(name).matches()
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static SetterCall absent(int type) {
    return new SetterCall(SET_NULL, SetterCall.Form.ABSENT, null, List.of(type));
  }

  private static Method setter(String name, Class<?>... parameters) {
    try {
      return PreparedStatement.class.getMethod(name, parameters);
    } catch (NoSuchMethodException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
