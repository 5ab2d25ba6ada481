package dev.winnow.cli.format;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.ColumnType;
import dev.winnow.cli.file.Grid;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.file.ListedRecords;
import dev.winnow.cli.file.Records;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** A Parquet file, read one group of rows at a time. */
final class ParquetGrid implements Grid {
  private final String name;
  private final Path file;
  private final MessageType schema;

  ParquetGrid(InputBytes bytes) throws IOException {
    this.name = bytes.name();
    this.file = bytes.file();
    try (ParquetFileReader reader = open()) {
      this.schema = reader.getFileMetaData().getSchema();
      for (BlockMetaData group : reader.getRowGroups()) {
        if (group.getCompressedSize() > Runtime.getRuntime().maxMemory() / 2) {
          throw Failure.fatal(
              name
                  + " has a group of rows that this heap cannot hold. Raise -Xmx in JDK_JAVA_OPTIONS.");
        }
      }
    }
  }

  @Override
  public List<String> headings() {
    return schema.getFields().stream().map(Type::getName).toList();
  }

  @Override
  public long headerLine() {
    return 0;
  }

  @Override
  public List<ColumnType> types() {
    return schema.getFields().stream().map(ParquetValues::type).toList();
  }

  @Override
  public Records read(LongConsumer progress) {
    return new Reading(open(), progress);
  }

  private ParquetFileReader open() {
    try {
      return ParquetFileReader.open(
          new LocalInputFile(file),
          ParquetReadOptions.builder(new PlainParquetConfiguration())
              .withCodecFactory(new ParquetCodecs(name))
              .usePageChecksumVerification(true)
              .build());
    } catch (IOException | RuntimeException broken) {
      throw Failure.fatal(
          name + " is a Parquet file that is damaged, cut short or encrypted. Fetch it again.");
    }
  }

  private final class Reading extends ListedRecords {
    private final ParquetFileReader reader;
    private final LongConsumer progress;
    private @Nullable RecordReader<Group> rows;
    private int groups;
    private long left;
    private long number;

    Reading(ParquetFileReader reader, LongConsumer progress) {
      this.reader = reader;
      this.progress = progress;
    }

    @Override
    protected boolean fill() {
      try {
        while (left == 0) {
          // Else two groups would be in memory at once.
          rows = null;
          PageReadStore pages = reader.readNextRowGroup();
          if (pages == null) {
            return false;
          }
          progress.accept(reader.getRowGroups().get(groups++).getCompressedSize());
          left = pages.getRowCount();
          rows =
              new ColumnIOFactory()
                  .getColumnIO(schema)
                  .getRecordReader(pages, new GroupRecordConverter(schema));
        }
        Group row = Objects.requireNonNull(rows).read();
        left--;
        for (int i = 0; i < schema.getFieldCount(); i++) {
          ParquetValues.Cell cell = ParquetValues.cell(row, i);
          add(cell.form(), cell.text());
        }
        number++;
        return true;
      } catch (Failure | CancellationException own) {
        throw own;
      } catch (IOException | RuntimeException broken) {
        throw Failure.fatal(
            "%s is a Parquet file that is damaged after row %d. Fetch it again."
                .formatted(name, number));
      }
    }

    @Override
    public long line() {
      return number;
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
