package dev.winnow.cli.load;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.DatePattern;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.format.FileFormat;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how files are written. A mixin for any command. */
public final class FormatOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = FormatNames.class,
      description =
          "One of ${COMPLETION-CANDIDATES}. By default the file's name or first line tells.")
  private @Nullable String format;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A text that stands for NULL, such as NA. By default an empty cell does.")
  private List<String> nulls = new ArrayList<>();

  @Option(
      names = "--delimiter",
      paramLabel = "CHARACTER",
      description = "What parts the cells. By default a comma, semicolon, tab or | is found.")
  private @Nullable String delimiter;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1252 or UTF-16 (default: UTF-8).")
  private String encoding = "UTF-8";

  @Option(names = "--no-header", description = "The cells are the table's columns, in order.")
  private boolean noHeader;

  @Option(
      names = "--skip-column",
      paramLabel = "[TABLE.]HEADING",
      description = "A heading or JSON key whose values are not to be loaded.")
  private List<String> skipped = new ArrayList<>();

  @Option(
      names = "--date-format",
      paramLabel = "PATTERN",
      description = "How dates are spelled, such as dd/MM/yyyy or 'M/d/yy h:mm a'.")
  private @Nullable String dateFormat;

  @Option(names = "--decimal-comma", description = "Numbers are spelled as 1.234,5.")
  private boolean decimalComma;

  @Option(names = "--decimal-point", description = "Numbers are spelled as 1,234.5.")
  private boolean decimalPoint;

  /**
   * Takes the flags by their names without the dashes before them. A switch is {@code true} or
   * {@code false}, and {@code skip-column} a list with commas.
   *
   * @throws Failure for a wrong name or value
   */
  public static FormatOptions of(Map<String, String> settings) {
    FormatOptions flags = new FormatOptions();
    settings.forEach(flags::set);
    flags.settings();
    return flags;
  }

  FileSettings settings() {
    format();
    if (decimalComma && decimalPoint) {
      throw Failure.wrongUse("Give only one of --decimal-comma and --decimal-point.");
    }
    return new FileSettings(
        charset(),
        delimiter == null ? null : character(delimiter),
        !noHeader,
        List.copyOf(nulls),
        List.copyOf(skipped),
        decimalComma
            ? Conventions.Clue.DECIMAL_COMMA
            : decimalPoint ? Conventions.Clue.DECIMAL_POINT : null,
        dateFormat == null ? null : new DatePattern(dateFormat));
  }

  private void set(String name, String value) {
    switch (name) {
      case "format" -> format = value;
      case "null" -> nulls.add(value);
      case "delimiter" -> delimiter = value;
      case "encoding" -> encoding = value;
      case "no-header" -> noHeader = truth(name, value);
      case "skip-column" -> skipped.addAll(List.of(value.split(",", -1)));
      case "date-format" -> dateFormat = value;
      case "decimal-comma" -> decimalComma = truth(name, value);
      case "decimal-point" -> decimalPoint = truth(name, value);
      default ->
          throw Failure.wrongUse(
              "Files have no setting %s. They have format, null, delimiter, encoding, no-header, skip-column, date-format, decimal-comma and decimal-point."
                  .formatted(name));
    }
  }

  private static boolean truth(String name, String value) {
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw Failure.wrongUse(name + " must be true or false.");
    }
    return Boolean.parseBoolean(value);
  }

  /** Null if each file is to tell its own. */
  @Nullable FileFormat format() {
    try {
      return format == null ? null : FileFormat.valueOf(format.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException unknown) {
      String names = String.join(", ", new FormatNames());
      throw Failure.wrongUse("--format must be " + names.replaceFirst(",(?= \\w+$)", " or") + ".");
    }
  }

  private static char character(String text) {
    if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
      return '\t';
    }
    if (text.length() != 1 || "\"\r\n".contains(text)) {
      throw Failure.wrongUse(
          "--delimiter must be one character other than a quote, or the word tab.");
    }
    return text.charAt(0);
  }

  private Charset charset() {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException unknown) {
      throw Failure.wrongUse(
          "--encoding names none that Java knows. Write one such as UTF-8, UTF-16 or windows-1252.");
    }
  }

  static final class FormatNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(FileFormat.values()).map(FileFormat::toString).iterator();
    }
  }
}
