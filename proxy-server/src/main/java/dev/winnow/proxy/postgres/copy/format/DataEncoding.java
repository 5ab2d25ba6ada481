package dev.winnow.proxy.postgres.copy.format;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.backend.ServerParameters;
import dev.winnow.proxy.text.WireCharset;
import org.jspecify.annotations.Nullable;

/**
 * The character sets of a COPY.
 *
 * @param data that of the data
 * @param server that of the bytes which the text format's escapes give
 * @param pairing where the data's characters may have a second byte that looks like ASCII
 */
public record DataEncoding(
    WireCharset data, WireCharset client, WireCharset server, Pairing pairing) {
  /** The server converts before it cuts, so it never takes such a byte for a quote or an escape. */
  public enum Pairing {
    NONE,
    SHIFT_JIS,
    GB18030,
    OTHER;

    static Pairing of(String encoding) {
      return switch (encoding) {
        case "SJIS", "SHIFT_JIS_2004" -> SHIFT_JIS;
        case "GB18030" -> GB18030;
        case "BIG5", "GBK", "UHC", "JOHAB" -> OTHER;
        default -> NONE;
      };
    }

    /** Whether the second byte belongs to the character that the first is in. */
    boolean joins(byte first, int second) {
      return first < 0
          && this != NONE
          && !(this == SHIFT_JIS && first >= (byte) 0xA1 && first <= (byte) 0xDF)
          && (second >= 0x40 || (this == GB18030 && second >= '0' && second <= '9'));
    }
  }

  /** Null if the statement names an encoding that the server does not know. */
  public static @Nullable DataEncoding of(
      CopyOptions options, CatalogSource catalog, ServerParameters parameters)
      throws DatabaseError {
    WireCharset client = parameters.charset();
    String name = parameters.value("client_encoding", "UTF8");
    String serverName = parameters.value("server_encoding", "UTF8");
    WireCharset data = client;
    String given = options.encoding();
    // Binary values are always in the client's encoding.
    if (given != null && options.format() != CopyOptions.Format.BINARY) {
      String query =
          "SELECT pg_catalog.pg_encoding_to_char(pg_catalog.pg_char_to_encoding(?::text::name))::text";
      name = catalog.query(query, given).get(0).get(0);
      if (name == null || name.isEmpty()) {
        return null;
      }
      data = ServerParameters.charset(name.equals("SQL_ASCII") ? serverName : name);
    }
    WireCharset server =
        serverName.equals("SQL_ASCII") ? data : ServerParameters.charset(serverName);
    return new DataEncoding(data, client, server, Pairing.of(name));
  }
}
