package dev.winnow.cli.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.file.InputBytes;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.regex.Pattern;

/** Tells binary formats by their first bytes. */
public enum Signature {
  TEXT("", ""),
  ZIP("PK(\003\004|\005\006)", ""),
  PARQUET("PAR[1E][\\x00-\\x08\\x0e-\\x1f]", ""),
  OLD_OFFICE(
      "\u00d0\u00cf\021\u00e0",
      "an old .xls workbook, or one with a password. Save it as .xlsx, without a password"),
  PDF("%PDF-", "a PDF. Ask for its data as CSV or as a workbook"),
  SQLITE("SQLite format 3\0", "a SQLite database. Load it with --from jdbc:sqlite:FILE"),
  POSTGRES_DUMP(
      "PGDMP|PGCOPY\n",
      "a binary dump of PostgreSQL's. Restore it through the proxy, or dump it as text"),
  AVRO("Obj\001", "an Avro file. Convert it to Parquet or CSV"),
  ARROW("ARROW1\0", "an Arrow file. Convert it to Parquet or CSV"),
  PACKED(
      "BZh\\d1AY|\u00fd7zXZ|\\(\u00b5/\u00fd|7z\u00bc\u00af|Rar!\032|.{257}ustar[\0 ]",
      "an archive other than zip or gzip. Unpack it first"),
  /**
   * Text has no control characters but these. In UTF-16 it has NULs, though seldom two together.
   */
  UNKNOWN(
      "(?!\u00ff\u00fe|\u00fe\u00ff).{0,200}?(\0\0|[\002-\010\016-\031].{0,30}[\0\002-\010\016-\031].{0,30}[\u0080-\u00ff])",
      "in a binary format that Winnow does not know. It reads CSV, TSV, JSON, Parquet and .xlsx, also in a zip or through gzip");

  private static final int HEAD = 300;

  private final Pattern start;
  private final String refusal;

  Signature(String start, String refusal) {
    this.start = Pattern.compile(start, Pattern.DOTALL);
    this.refusal = refusal;
  }

  /** Fails for a format that cannot be read. */
  public static Signature of(InputBytes bytes, Charset encoding) throws IOException {
    String head = new String(bytes.head(HEAD), ISO_8859_1);
    boolean wide = encoding.name().matches("(?i).*UTF-(16|32).*");
    for (Signature each : values()) {
      if (each != TEXT && !(each == UNKNOWN && wide) && each.start.matcher(head).lookingAt()) {
        if (!each.refusal.isEmpty()) {
          throw Failure.fatal(bytes.name() + " is " + each.refusal + ".");
        }
        return each;
      }
    }
    return TEXT;
  }
}
