package dev.winnow.cli.format;

import dev.winnow.cli.file.Columns;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Grid;
import dev.winnow.cli.file.Input;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.file.TextLines;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * A file that holds one table.
 *
 * @param named the format that the user has named, if any
 */
record FileInput(InputBytes bytes, @Nullable FileFormat named) implements Input {
  @Override
  public String name() {
    return bytes.name();
  }

  @Override
  public long size() throws IOException {
    return bytes.size();
  }

  @Override
  public TableFile open(TableFile.Source source) throws IOException {
    FileFormat format = format(source.settings());
    return format == FileFormat.JSON || format == FileFormat.JSONL
        ? new JsonFile(source, bytes)
        : Input.super.open(source);
  }

  @Override
  public Grid grid(FileSettings settings, @Nullable Columns columns, Consumer<String> notes)
      throws IOException {
    FileFormat format = format(settings);
    FileFormat dump =
        named == null && hasTabs(format, settings)
            ? DumpGrid.detect(bytes, settings, columns)
            : null;
    if (dump != null) {
      notes.accept(
          "%s is a dump with escapes and a mark for NULL, and is read as by --format %s."
              .formatted(name(), dump));
      format = dump;
    }
    return switch (format) {
      case CSV -> new CsvGrid(bytes, ",;\t|", settings, columns, notes);
      case TSV -> new CsvGrid(bytes, "\t,;|", settings, columns, notes);
      case JSON, JSONL -> new JsonGrid(bytes, settings.encoding());
      case PARQUET -> new ParquetGrid(bytes);
      case MYSQL, COPY -> new DumpGrid(bytes, format, settings, columns);
    };
  }

  private FileFormat format(FileSettings settings) throws IOException {
    if (named == FileFormat.PARQUET
        || Signature.of(bytes, settings.encoding()) == Signature.PARQUET) {
      return FileFormat.PARQUET;
    }
    String start = JsonTexts.start(bytes, settings.encoding());
    if (start.isEmpty() && firstLine(settings).isEmpty()) {
      throw bytes.empty();
    }
    Matcher extension = FileFormat.EXTENSION.matcher(name());
    return named != null
        ? named
        : switch (extension.find() ? extension.group(1).toLowerCase(Locale.ROOT) : "") {
          case "csv" -> FileFormat.CSV;
          case "tsv", "tab" -> FileFormat.TSV;
          case "jsonl", "ndjson", "json" -> FileFormat.JSON;
          case "parquet" -> FileFormat.PARQUET;
          default -> start.matches("(?s)(\\{|\\[\\s*[{\\]]).*") ? FileFormat.JSON : FileFormat.CSV;
        };
  }

  private boolean hasTabs(FileFormat format, FileSettings settings) throws IOException {
    if ((format != FileFormat.CSV && format != FileFormat.TSV)
        || Objects.requireNonNullElse(settings.delimiter(), '\t') != '\t') {
      return false;
    }
    String first = firstLine(settings);
    return first.contains("\t") || (format == FileFormat.TSV && !first.matches("(?s).*[,;|].*"));
  }

  /** Empty if all are blank. */
  private String firstLine(FileSettings settings) throws IOException {
    try (TextLines lines = new TextLines(bytes, settings.encoding())) {
      return Objects.requireNonNullElse(lines.nextFilled(), "");
    }
  }
}
