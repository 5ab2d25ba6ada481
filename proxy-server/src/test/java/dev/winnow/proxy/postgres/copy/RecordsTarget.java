package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.postgres.copy.format.BinaryFieldReader;
import dev.winnow.proxy.postgres.copy.format.BinarySplitter;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import dev.winnow.proxy.postgres.copy.format.CsvFieldReader;
import dev.winnow.proxy.postgres.copy.format.DataEncoding;
import dev.winnow.proxy.postgres.copy.format.FieldReader;
import dev.winnow.proxy.postgres.copy.format.InputBuffer;
import dev.winnow.proxy.postgres.copy.format.LineSplitter;
import dev.winnow.proxy.postgres.copy.format.RecordSplitter;
import dev.winnow.proxy.postgres.copy.format.TextFieldReader;
import dev.winnow.proxy.postgres.statement.CopyReader;
import dev.winnow.proxy.postgres.values.Oids;
import dev.winnow.proxy.server.MemoryShare;
import dev.winnow.proxy.text.WireCharset;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Cuts any bytes by any format. The first byte picks the options. */
public final class RecordsTarget {
  static final List<String> OPTIONS =
      List.of("DELIMITER ','", "FORMAT csv", "FORMAT csv, ESCAPE '\\', NULL 'x'", "FORMAT binary");

  private static final List<CopyTarget.Slot> SLOTS =
      List.of(
          new CopyTarget.Slot("a", 0, Oids.INT4, "integer"),
          new CopyTarget.Slot("b", 0, Oids.TEXT, "text"));
  private static final WireCharset SHIFT_JIS = new WireCharset(Charset.forName("windows-31j"));
  private static final MemoryShare PLENTY =
      new MemoryShare() {
        @Override
        public void reserve(long bytes) {}

        @Override
        public void releaseAll() {}
      };

  private RecordsTarget() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length == 0) {
      return;
    }
    int choice = input[0] & 0xFF;
    CopyOptions options =
        Objects.requireNonNull(
                CopyReader.read(
                    "COPY t FROM STDIN (" + OPTIONS.get(choice % OPTIONS.size()) + ")",
                    Syntax.of()))
            .options();
    DataEncoding encoding =
        (choice & 4) == 0
            ? new DataEncoding(
                WireCharset.UTF8, WireCharset.UTF8, WireCharset.UTF8, DataEncoding.Pairing.NONE)
            : new DataEncoding(
                SHIFT_JIS, WireCharset.UTF8, WireCharset.UTF8, DataEncoding.Pairing.SHIFT_JIS);
    int version = (choice & 8) == 0 ? 15 : 18;
    byte[] data = Arrays.copyOfRange(input, 1, input.length);
    List<String> whole = read(new ByteArrayInputStream(data), options, encoding, version);
    if (!whole.equals(read(byteByByte(data), options, encoding, version))) {
      throw new AssertionError("The records depend on how the data arrives");
    }
  }

  private static List<String> read(
      InputStream data, CopyOptions options, DataEncoding encoding, int version)
      throws IOException {
    CopyRow.Shape insert = new CopyRow.Shape(List.of(), SLOTS, options, encoding, null);
    List<String> names = List.of("a", "b");
    FieldReader fields =
        switch (options.format()) {
          case TEXT -> new TextFieldReader(options, names, encoding);
          case CSV -> new CsvFieldReader(options, names, encoding);
          case BINARY -> new BinaryFieldReader(encoding.data());
        };
    InputBuffer input = new InputBuffer(data, PLENTY);
    RecordSplitter records =
        insert.binary()
            ? new BinarySplitter(input, SLOTS.size())
            : new LineSplitter(input, options, SLOTS.size(), encoding.pairing(), version);
    List<String> seen = new ArrayList<>();
    try {
      for (RecordSplitter.RawRecord cut = records.next(); cut != null; cut = records.next()) {
        int[] ends = fields.ends(cut.bytes(), SLOTS.size());
        if (cut.flaw() == null
            && (ends.length != SLOTS.size() || ends[ends.length - 1] != cut.bytes().length)) {
          throw new AssertionError("A well-formed record does not consist of its fields");
        }
        for (int i = 0; i < ends.length; i++) {
          fields.value(cut.bytes(), ends, i, SLOTS.get(i).readLike());
          fields.argument(cut.bytes(), ends, i);
        }
        seen.add(cut.line() + " " + cut.flaw() + " " + insert.raw(cut.bytes()));
      }
    } catch (DatabaseError broken) {
      if (!insert.binary() && !broken.message().contains("for the end of the data")) {
        throw new AssertionError("Only an end marker ends the reading of text", broken);
      }
      seen.add(broken.message());
    }
    return seen;
  }

  private static InputStream byteByByte(byte[] data) {
    return new ByteArrayInputStream(data) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(1, length));
      }
    };
  }
}
