package dev.winnow.proxy.mysql.packet;

/** The protocol's type codes, and how their values lie in a binary packet. */
public final class FieldTypes {
  public static final int DECIMAL = 0;
  public static final int TINY = 1;
  public static final int SHORT = 2;
  public static final int LONG = 3;
  public static final int FLOAT = 4;
  public static final int DOUBLE = 5;
  public static final int NULL = 6;
  public static final int TIMESTAMP = 7;
  public static final int LONG_LONG = 8;
  public static final int INT24 = 9;
  public static final int DATE = 10;
  public static final int TIME = 11;
  public static final int DATETIME = 12;
  public static final int YEAR = 13;
  public static final int BIT = 16;
  public static final int BOOL = 244;
  public static final int JSON = 245;
  public static final int NEW_DECIMAL = 246;
  public static final int TINY_BLOB = 249;
  public static final int BLOB = 252;
  public static final int VAR_STRING = 253;
  public static final int GEOMETRY = 255;

  /** Joined with a code, as in a parameter's two type bytes. */
  public static final int UNSIGNED = 0x8000;

  private FieldTypes() {}

  public static int code(int type) {
    return type & 0xFF;
  }

  /** How many bytes a value has; -1 if it begins with its length. */
  public static int width(int type) {
    return switch (code(type)) {
      case NULL -> 0;
      case TINY, BOOL -> 1;
      case SHORT, YEAR -> 2;
      case LONG, INT24, FLOAT -> 4;
      case LONG_LONG, DOUBLE -> 8;
      default -> -1;
    };
  }

  public static boolean integer(int type) {
    return width(type) > 0 && code(type) != FLOAT && code(type) != DOUBLE;
  }

  public static boolean temporal(int type) {
    return code(type) == TIMESTAMP || (code(type) >= DATE && code(type) <= DATETIME);
  }

  /** Reads one value, without its length. */
  public static byte[] read(int type, PayloadReader fields) throws MalformedPacketException {
    return width(type) < 0 ? fields.lengthEncodedBytes() : fields.bytes(width(type));
  }

  public static void write(int type, byte[] value, PayloadBuilder payload) {
    if (width(type) < 0) {
      payload.lengthEncoded(value.length);
    }
    payload.bytes(value);
  }
}
