package dev.winnow.cli.format;

import dev.winnow.cli.file.Input;
import dev.winnow.cli.file.InputBytes;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The formats of files that hold one table. A new one is a {@link Grid}, and a case here. */
public enum FileFormat {
  CSV,
  TSV,
  JSONL,
  JSON,
  PARQUET,
  /** What {@code mysql -B} prints. */
  MYSQL,
  /** What {@code COPY … TO} writes unless it is asked for CSV. */
  COPY;

  /** The ends of the names of files that a folder or an archive is searched for. */
  public static final Pattern EXTENSION =
      Pattern.compile(
          "(?i)\\.(csv|tsv|tab|psv|txt|dat|jsonl|ndjson|json|parquet|xlsx|xlsm|xls|ods)(\\.gz)?$");

  /**
   * Reads nothing yet.
   *
   * @param named null if its bytes, its name or its first line are to tell
   */
  public static Input input(InputBytes bytes, @Nullable FileFormat named) {
    return new FileInput(bytes, named);
  }

  /** As {@code --format} spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
