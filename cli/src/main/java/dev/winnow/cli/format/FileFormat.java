package dev.winnow.cli.format;

import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.file.TextLines;
import java.io.IOException;
import java.util.Locale;

/**
 * The formats that can be loaded. A new one is a subclass of {@link TableFile}, and a line here.
 */
public enum FileFormat {
  CSV(source -> new CsvFile(source, ",;\t|"), "csv"),
  TSV(source -> new CsvFile(source, "\t,;|"), "tsv", "tab"),
  JSONL(JsonLinesFile::new, "jsonl", "ndjson", "json");

  private interface Opener {
    TableFile open(TableFile.Source source) throws IOException;
  }

  @SuppressWarnings("ImmutableEnumChecker") // The openers hold no state.
  private final Opener opener;

  private final String extensions;

  FileFormat(Opener opener, String... extensions) {
    this.opener = opener;
    this.extensions = "(?s)(.*\\.)?(" + String.join("|", extensions) + ")(\\.gz)?";
  }

  /** The format that a file's name tells, or else its first line. */
  public static FileFormat of(TableFile.Source source) throws IOException {
    for (FileFormat format : values()) {
      if (source.bytes().name().toLowerCase(Locale.ROOT).matches(format.extensions)) {
        return format;
      }
    }
    try (TextLines text = source.lines(bytes -> {})) {
      String line = text.nextFilled();
      return line != null && line.strip().startsWith("{") ? JSONL : CSV;
    }
  }

  /** Looks at the start of the file, and fails if that does not fit its table. */
  public TableFile open(TableFile.Source source) throws IOException {
    return opener.open(source);
  }

  /** As {@code --format} spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
