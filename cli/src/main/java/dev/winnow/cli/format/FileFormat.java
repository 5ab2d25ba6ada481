package dev.winnow.cli.format;

import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.file.TextLines;
import java.io.IOException;
import java.util.Locale;

/**
 * The formats that can be loaded. A new one is a subclass of {@link TableFile}, and a case here.
 */
public enum FileFormat {
  CSV("csv"),
  TSV("tsv", "tab"),
  JSONL("jsonl", "ndjson", "json");

  private final String extensions;

  FileFormat(String... extensions) {
    this.extensions = "(?s)(.*\\.)?(" + String.join("|", extensions) + ")(\\.gz)?";
  }

  /** The format that a file's name tells, or else its first line. */
  public static FileFormat of(TableFile.Source source) throws IOException {
    for (FileFormat format : values()) {
      if (source.bytes().name().toLowerCase(Locale.ROOT).matches(format.extensions)) {
        return format;
      }
    }
    try (TextLines text = source.lines()) {
      String line = text.nextFilled();
      return line != null && line.strip().startsWith("{") ? JSONL : CSV;
    }
  }

  /** Looks at the start of the file, and fails if that does not fit its table. */
  public TableFile open(TableFile.Source source) throws IOException {
    return switch (this) {
      case CSV -> new CsvFile(source, ",;\t|");
      case TSV -> new CsvFile(source, "\t,;|");
      case JSONL -> new JsonLinesFile(source);
    };
  }

  /** As {@code --format} spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
