package dev.winnow.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.ColumnType;
import dev.winnow.cli.file.Columns;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Grid;
import dev.winnow.cli.file.Input;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.file.ListedRecords;
import dev.winnow.cli.file.Records;
import dev.winnow.cli.file.Records.Form;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Another database's rows in a temporary file. A cell is its form, and its text after its length.
 */
record SpooledRows(String name, Path file, List<String> headings, List<ColumnType> types)
    implements Input, Grid {
  private static final Form[] FORMS = Form.values();

  DataOutputStream create() throws IOException {
    return new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
  }

  @SuppressWarnings("EnumOrdinal") // It is read back only by this process.
  static void write(Form form, String text, DataOutputStream out) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.write(form.ordinal());
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  @Override
  public long size() throws IOException {
    return Files.size(file);
  }

  @Override
  public Grid grid(FileSettings settings, @Nullable Columns columns, Consumer<String> notes) {
    return this;
  }

  @Override
  public long headerLine() {
    return 0;
  }

  @Override
  public Records read(LongConsumer progress) throws IOException {
    DataInputStream in = new DataInputStream(new InputBytes(file, name).open(progress));
    return new ListedRecords() {
      private long number;

      @Override
      protected boolean fill() {
        try {
          for (int i = 0; i < headings.size(); i++) {
            int form = in.read();
            if (form < 0) {
              return false;
            }
            add(FORMS[form], new String(in.readNBytes(in.readInt()), UTF_8));
          }
          number++;
          return !headings.isEmpty();
        } catch (IOException failure) {
          throw Failure.of(failure);
        }
      }

      @Override
      public long line() {
        return number;
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }
}
