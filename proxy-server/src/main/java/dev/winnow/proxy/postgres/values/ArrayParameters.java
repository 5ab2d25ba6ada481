package dev.winnow.proxy.postgres.values;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.ArrayText;
import dev.winnow.internal.sql.CastType;
import dev.winnow.internal.sql.Selection;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.text.WireCharset;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Divides one session's bound arrays into parameters, which keep the bytes of their elements. */
public final class ArrayParameters {

  private static final String ELEMENT =
      """
      SELECT e.oid::text, (e.typtype IN ('b', 'e', 'r', 'm'))::text FROM pg_catalog.pg_type e
      WHERE e.typarray = ?::text::oid AND e.typdelim = ',' AND e.typelem = 0
      """;
  private static final int HEADER_BYTES = 12;

  /**
   * The type of an array's elements.
   *
   * @param oid 0 if it is left to the statement
   * @param readAs the built-in type whose binary form it shares
   * @param scalar whether it is sure to have no fields
   */
  private record Element(int oid, int readAs, boolean scalar) {}

  private static final Element UNTYPED = new Element(0, 0, false);

  private final CatalogSource catalog;
  private final Map<Integer, Element> elementTypes = new HashMap<>();

  public ArrayParameters(CatalogSource catalog) {
    this.catalog = catalog;
  }

  /** The most elements that the array can have, found without making any. */
  public static long mostElements(Parameter array) {
    byte[] bytes = array.bytes();
    if (bytes == null) {
      return 0;
    }
    if (array.binary()) {
      return bytes.length < HEADER_BYTES + Integer.BYTES
          ? 0
          : Math.min(
              bytes.length / Integer.BYTES,
              Integer.toUnsignedLong(ByteBuffer.wrap(bytes).getInt(HEADER_BYTES)));
    }
    long commas = 0;
    for (byte unit : bytes) {
      commas += unit == ',' ? 1 : 0;
    }
    return commas + 1;
  }

  /** Null unless the parameter is sure to be an array of one dimension. */
  public Selection.@Nullable Elements<Parameter> divide(
      Parameter array, Selection.BoundArray place, WireCharset charset) throws DatabaseError {
    CastType cast = place.cast();
    // What is untyped, or text, is read as the type that it is cast to.
    boolean spelled = array.type() == 0 || Oids.textual(array.type());
    Element type = spelled ? UNTYPED : elementOf(array.type());
    if (spelled ? cast == null : type.equals(UNTYPED)) {
      return null;
    }
    if (cast == null && place.maySpread() && !type.scalar()) {
      return null;
    }
    byte[] bytes = array.bytes();
    boolean commaParts = !spelled || (cast != null && cast.kind() != CastType.Kind.UNKNOWN);
    List<Parameter> elements =
        bytes == null
            ? List.of()
            : array.binary() && !spelled
                ? ofBinary(bytes, type, charset)
                : ofText(charset.decode(bytes), type, commaParts, charset);
    return elements == null ? null : new Selection.Elements<>(elements, nullOf(type));
  }

  private static @Nullable List<Parameter> ofText(
      String text, Element type, boolean commaParts, WireCharset charset) {
    List<@Nullable String> texts = ArrayText.elements(text, commaParts);
    if (texts == null) {
      return null;
    }
    List<Parameter> elements = new ArrayList<>(texts.size());
    for (String element : texts) {
      elements.add(
          element == null ? nullOf(type) : of(type, false, charset.encode(element), charset));
    }
    return elements;
  }

  private static @Nullable List<Parameter> ofBinary(
      byte[] bytes, Element type, WireCharset charset) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    List<Parameter> elements = new ArrayList<>();
    try {
      int dimensions = in.getInt();
      if ((dimensions & ~1) != 0 || (in.getInt() & ~1) != 0 || in.getInt() != type.oid()) {
        return null;
      }
      int count = dimensions == 0 ? 0 : in.getInt();
      long lowerBound = dimensions == 0 ? 0 : in.getInt();
      if (count < 0 || lowerBound + count > Integer.MAX_VALUE) {
        return null;
      }
      while (elements.size() < count) {
        int length = in.getInt();
        if (length < -1 || length > in.remaining()) {
          return null;
        }
        byte[] element = new byte[Math.max(0, length)];
        in.get(element);
        elements.add(length < 0 ? nullOf(type) : of(type, true, element, charset));
      }
    } catch (BufferUnderflowException malformed) {
      return null;
    }
    return in.hasRemaining() ? null : elements;
  }

  private static Parameter of(Element type, boolean binary, byte[] bytes, WireCharset charset) {
    return new Parameter(
        type.oid(), binary, bytes, Values.decode(type.readAs(), binary, bytes, charset));
  }

  private static Parameter nullOf(Element type) {
    return new Parameter(type.oid(), false, null, null);
  }

  /** {@link #UNTYPED} if the type is no array, or one that commas do not part. */
  private Element elementOf(int array) throws DatabaseError {
    int builtIn = Oids.elementOf(array);
    if (builtIn != 0) {
      return new Element(builtIn, builtIn, true);
    }
    Element known = elementTypes.get(array);
    if (known == null) {
      known = UNTYPED;
      for (List<@Nullable String> row : catalog.query(ELEMENT, Integer.toUnsignedString(array))) {
        int oid = Integer.parseUnsignedInt(Objects.requireNonNull(row.get(0)));
        known = new Element(oid, BaseTypes.of(catalog, oid), "true".equals(row.get(1)));
      }
      elementTypes.put(array, known);
    }
    return known;
  }
}
