package dev.winnow.proxy.mysql.packet;

/** The packet that ends an answer. */
public sealed interface EndPacket {
  int OK = 0x00;
  int EOF = 0xFE;
  int ERROR = 0xFF;

  int IN_TRANSACTION = 0x0001;
  int AUTO_COMMIT = 0x0002;
  int MORE_RESULTS = 0x0008;
  int CURSOR_EXISTS = 0x0040;

  /** Those flags that describe the session, and not one statement. */
  int OF_SESSION = IN_TRANSACTION | AUTO_COMMIT | 0x0200 | 0x2000 | 0x8000;

  byte[] payload();

  /** A row may begin with the same byte as EOF, but is then longer. */
  static boolean endsRows(int first, int length) {
    return first == ERROR || (first == EOF && length < 9);
  }

  /** Reads an OK, an EOF or an error. */
  static EndPacket of(byte[] payload) throws MalformedPacketException {
    PayloadReader fields = new PayloadReader(payload);
    int first = fields.number(1);
    if (first == ERROR) {
      return new Err(payload);
    }
    if (first == EOF) {
      int warnings = fields.number(2);
      return new Ok(true, 0, 0, fields.number(2), warnings, new byte[0]);
    }
    return new Ok(
        false,
        fields.lengthEncoded(),
        fields.lengthEncoded(),
        fields.number(2),
        fields.number(2),
        fields.rest());
  }

  /**
   * A success.
   *
   * @param eof whether it closes rows, and so has only status and warnings
   * @param tail the text for people and the changes of session state, as they are sent
   */
  @SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
  record Ok(boolean eof, long rows, long insertId, int status, int warnings, byte[] tail)
      implements EndPacket {
    private static final int MAX_WARNINGS = 0xFFFF;

    public static Ok of(long rows, long insertId, int status, String info) {
      byte[] tail =
          info.isEmpty()
              ? new byte[0]
              : new PayloadBuilder().lengthEncoded(info.length()).ascii(info).build();
      return new Ok(false, rows, insertId, status, 0, tail);
    }

    public static Ok eof(int status) {
      return new Ok(true, 0, 0, status, 0, new byte[0]);
    }

    public boolean has(int flag) {
      return (status & flag) != 0;
    }

    public Ok withStatus(int other) {
      return new Ok(eof, rows, insertId, other, warnings, tail);
    }

    public Ok withWarnings(long count) {
      return new Ok(eof, rows, insertId, status, (int) Math.min(MAX_WARNINGS, count), tail);
    }

    @Override
    public byte[] payload() {
      PayloadBuilder payload = new PayloadBuilder().number(eof ? EOF : OK, 1);
      return eof
          ? payload.number(warnings, 2).number(status, 2).build()
          : payload
              .lengthEncoded(rows)
              .lengthEncoded(insertId)
              .number(status, 2)
              .number(warnings, 2)
              .bytes(tail)
              .build();
    }
  }

  /** An error, as it is sent. */
  @SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
  record Err(@Override byte[] payload) implements EndPacket {
    public int code() throws MalformedPacketException {
      return new PayloadReader(payload).skip(1).number(2);
    }
  }
}
