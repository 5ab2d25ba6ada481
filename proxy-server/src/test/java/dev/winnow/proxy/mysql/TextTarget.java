package dev.winnow.proxy.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.vendor.Dialects;
import dev.winnow.proxy.mysql.backend.Charsets;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.mysql.loaddata.FileFormat;
import dev.winnow.proxy.mysql.loaddata.LoadDataParser;
import dev.winnow.proxy.mysql.loaddata.LoadDataStatement;
import dev.winnow.proxy.mysql.loaddata.RecordReader;
import dev.winnow.proxy.rows.OutgoingInsert;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.server.MemoryShare;
import dev.winnow.proxy.text.WireCharset;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The first byte picks a character set and an escape mode; the rest is a query, and a file. */
public final class TextTarget {
  private static final List<String> CHARSETS = List.of("utf8mb4", "latin1", "sjis", "gbk");

  private TextTarget() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length == 0) {
      return;
    }
    byte[] bytes = Arrays.copyOfRange(input, 1, input.length);
    WireCharset charset = Charsets.named(CHARSETS.get(input[0] & 3));
    String mode = (input[0] & 4) == 0 ? "" : "NO_BACKSLASH_ESCAPES,ANSI_QUOTES";
    Syntax syntax = Dialects.mySqlSyntax(mode);
    SessionVariables facts = new SessionVariables(mode, syntax, charset, null, "", true, "", 1);
    String text = charset.decode(bytes);
    assertThat(charset.encode(text)).isEqualTo(bytes);
    int at = 0;
    for (String sql : Recogniser.split(text, syntax)) {
      int from = text.indexOf(sql, at);
      assertThat(from).as("statements are pieces of the text, in order").isNotNegative();
      at = Math.min(text.length(), from + sql.length() + 1);
      if (Recogniser.recognise(sql, syntax, false) instanceof InsertText insert) {
        slice(new WireInsert(insert, facts.textRules(false)).rows(List.of()), syntax);
      }
    }
    try {
      LoadDataStatement load = LoadDataParser.parse(text, facts);
      if (load != null) {
        read(bytes, load.format(), charset);
      }
    } catch (DatabaseError refused) {
      assertThat(refused.state()).startsWith("WN");
    }
  }

  private static void slice(List<WireRow> rows, Syntax syntax) {
    for (OutgoingInsert outgoingInsert : OutgoingInsert.of(rows, null, List.of(), true)) {
      WireRow row = outgoingInsert.rows().get(0);
      IntStream.range(0, row.width()).forEach(row::value);
      InsertText alone = (InsertText) Recogniser.recognise(outgoingInsert.sql(), syntax, false);
      assertThat(alone.tuples()).extracting(Tuple::text).containsExactly(row.tuple().text());
    }
  }

  private static void read(byte[] file, FileFormat format, WireCharset charset)
      throws IOException, DatabaseError {
    MemoryShare unlimited =
        new MemoryShare() {
          @Override
          public void reserve(long bytes) {}

          @Override
          public void releaseAll() {}
        };
    RecordReader reader =
        new RecordReader(new ByteArrayInputStream(file), format, charset, 2, 1 << 10, unlimited);
    reader.begin(true, true);
    for (int records = 0; reader.next() != null; records++) {
      assertThat(records).as("each record takes a byte at least").isLessThan(file.length);
    }
  }
}
