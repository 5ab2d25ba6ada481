package dev.winnow.proxy.postgres.values;

import java.util.UUID;

/** The OIDs of PostgreSQL's built-in types, which are the same on every server. */
public final class Oids {
  public static final int BOOL = 16;
  public static final int BYTEA = 17;
  public static final int NAME = 19;
  public static final int INT8 = 20;
  public static final int INT2 = 21;
  public static final int INT4 = 23;
  public static final int TEXT = 25;
  public static final int OID = 26;
  public static final int JSON = 114;
  public static final int XML = 142;
  public static final int POINT = 600;
  public static final int CIDR = 650;
  public static final int FLOAT4 = 700;
  public static final int FLOAT8 = 701;
  public static final int UNKNOWN = 705;
  public static final int MACADDR8 = 774;
  public static final int MACADDR = 829;
  public static final int INET = 869;
  public static final int BPCHAR = 1042;
  public static final int VARCHAR = 1043;
  public static final int DATE = 1082;
  public static final int TIME = 1083;
  public static final int TIMESTAMP = 1114;
  public static final int TIMESTAMPTZ = 1184;
  public static final int INTERVAL = 1186;
  public static final int TIMETZ = 1266;
  public static final int BIT = 1560;
  public static final int VARBIT = 1562;
  public static final int NUMERIC = 1700;
  public static final int UUID = 2950;
  public static final int JSONB = 3802;

  /** Types that users make have OIDs from here on. */
  private static final int FIRST_USER_TYPE = 16_384;

  private Oids() {}

  public static boolean builtIn(int type) {
    return type >= 0 && type < FIRST_USER_TYPE;
  }

  /** Whether the type's binary form is its text. */
  public static boolean textual(int type) {
    return switch (type) {
      case TEXT, VARCHAR, BPCHAR, NAME, JSON, XML, UNKNOWN -> true;
      default -> false;
    };
  }

  /** Whether the usual spellings of the type's values are decoded, and so are not left as text. */
  public static boolean decodedFromText(int type) {
    return switch (type) {
      case BOOL, INT2, INT4, INT8, NUMERIC, FLOAT4, FLOAT8, UUID -> true;
      case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ -> true;
      default -> false;
    };
  }

  /** The type of an array's elements; 0 if it is no array that is known. */
  static int elementOf(int array) {
    return switch (array) {
      case 143 -> XML;
      case 199 -> JSON;
      case 651 -> CIDR;
      case 775 -> MACADDR8;
      case 1000 -> BOOL;
      case 1001 -> BYTEA;
      case 1003 -> NAME;
      case 1005 -> INT2;
      case 1007 -> INT4;
      case 1009 -> TEXT;
      case 1014 -> BPCHAR;
      case 1015 -> VARCHAR;
      case 1016 -> INT8;
      case 1017 -> POINT;
      case 1021 -> FLOAT4;
      case 1022 -> FLOAT8;
      case 1028 -> OID;
      case 1040 -> MACADDR;
      case 1041 -> INET;
      case 1115 -> TIMESTAMP;
      case 1182 -> DATE;
      case 1183 -> TIME;
      case 1185 -> TIMESTAMPTZ;
      case 1187 -> INTERVAL;
      case 1231 -> NUMERIC;
      case 1270 -> TIMETZ;
      case 1561 -> BIT;
      case 1563 -> VARBIT;
      case 2951 -> UUID;
      case 3807 -> JSONB;
      default -> 0;
    };
  }

  /** The array of a type that {@link #elementOf} knows. */
  public static int arrayOf(int element) {
    int array = 0;
    while (array < FIRST_USER_TYPE && elementOf(array) != element) {
      array++;
    }
    return array;
  }

  /** The type of a range's bounds; 0 if it is no range that is known. */
  static int boundOf(int range) {
    return switch (range) {
      case 3904 -> INT4;
      case 3906 -> NUMERIC;
      case 3908 -> TIMESTAMP;
      case 3910 -> TIMESTAMPTZ;
      case 3912 -> DATE;
      case 3926 -> INT8;
      default -> 0;
    };
  }
}
