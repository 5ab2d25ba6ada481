package dev.winnow.proxy.mysql.packet;

import java.nio.charset.StandardCharsets;

/**
 * One column of a result.
 *
 * @param type with {@link FieldTypes#UNSIGNED} where that holds
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
public record ColumnDefinition(byte[] label, int collation, int type, byte[] payload) {
  public static final int BINARY_COLLATION = 63;

  private static final int UTF8_COLLATION = 45;
  private static final int NAMES_BEFORE_LABEL = 4;
  // The fields of fixed length come last, whatever a server adds before them.
  private static final int FIXED_LENGTH = 12;
  private static final int UNSIGNED_FLAG = 0x20;
  private static final int DISPLAY_LENGTH = 2048;

  public static ColumnDefinition of(byte[] payload) throws MalformedPacketException {
    PayloadReader fields = new PayloadReader(payload);
    for (int i = 0; i < NAMES_BEFORE_LABEL; i++) {
      fields.skip(fields.lengthEncoded());
    }
    byte[] label = fields.lengthEncodedBytes();
    int collation = fields.skip(fields.remaining() - (long) FIXED_LENGTH).number(2);
    int type = fields.skip(4).number(1);
    boolean unsigned = (fields.number(2) & UNSIGNED_FLAG) != 0;
    return new ColumnDefinition(
        label, collation, unsigned ? type | FieldTypes.UNSIGNED : type, payload);
  }

  /**
   * A column of the proxy's own results.
   *
   * @param extended whether the client expects MariaDB's extended metadata
   */
  public static ColumnDefinition own(String name, int type, boolean extended) {
    byte[] label = name.getBytes(StandardCharsets.US_ASCII);
    int collation = type == FieldTypes.VAR_STRING ? UTF8_COLLATION : BINARY_COLLATION;
    byte[] payload =
        new PayloadBuilder()
            .lengthEncoded(3)
            .ascii("def")
            .number(0, NAMES_BEFORE_LABEL - 1)
            .lengthEncodedBytes(label)
            .number(0, extended ? 2 : 1)
            .lengthEncoded(FIXED_LENGTH)
            .number(collation, 2)
            .number(type == FieldTypes.VAR_STRING ? DISPLAY_LENGTH : 10, 4)
            .number(type & ~FieldTypes.UNSIGNED, 1)
            .number((type & FieldTypes.UNSIGNED) == 0 ? 0 : UNSIGNED_FLAG, 2)
            .number(0, 3)
            .build();
    return new ColumnDefinition(label, collation, type, payload);
  }
}
