package dev.winnow.cli.load;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.DatePattern;
import dev.winnow.cli.convert.ValueFormat;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Mapping;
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

/**
 * The flags that say how files are written, and which columns they fill. A mixin for any command.
 */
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
      description = "A heading or JSON key whose values are not to be loaded. #3 is the third.")
  private List<String> skipped = new ArrayList<>();

  @Option(
      names = "--rename",
      paramLabel = "[TABLE.]HEADING=COLUMN",
      description = "The column that a heading stands for. FILE:HEADING is that of one file.")
  private List<String> renamed = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "[TABLE.]COLUMN=VALUE",
      description = "A value for all rows.")
  private List<String> constants = new ArrayList<>();

  @Option(names = "--trim", description = "Takes the white space off both ends of texts.")
  private boolean trim;

  @Option(
      names = "--column-format",
      paramLabel = "[TABLE.]COLUMN=FORMAT",
      description = "One column's date pattern, or decimal-comma or decimal-point.")
  private List<String> formats = new ArrayList<>();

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
   * Takes the flags by their names without the dashes before them, each with its values. A switch
   * is {@code true} or {@code false}, and {@code skip-column} may be a list with commas.
   *
   * @throws Failure for a wrong name or value
   */
  public static FormatOptions of(Map<String, List<String>> settings) {
    FormatOptions flags = new FormatOptions();
    settings.forEach((name, values) -> values.forEach(value -> flags.set(name, value)));
    flags.settings();
    flags.mapping();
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
        trim,
        new ValueFormat(
            decimalComma
                ? Conventions.Clue.DECIMAL_COMMA
                : decimalPoint ? Conventions.Clue.DECIMAL_POINT : null,
            dateFormat == null ? null : new DatePattern(dateFormat)));
  }

  /** A new one for each load, as it notes which of its rules were used. */
  Mapping mapping() {
    List<Mapping.Rule> rules = new ArrayList<>();
    skipped.forEach(name -> rules.add(new Mapping.Rule(Mapping.SKIP, name, "")));
    // A heading may hold an equals sign, and so may a value.
    renamed.forEach(pair -> rules.add(rule(Mapping.RENAME, pair, pair.lastIndexOf('='))));
    constants.forEach(pair -> rules.add(rule(Mapping.SET, pair, pair.indexOf('='))));
    for (String pair : formats) {
      Mapping.Rule rule = rule(Mapping.FORMAT, pair, pair.indexOf('='));
      ValueFormat.NONE.with(rule.value());
      rules.add(rule);
    }
    return new Mapping(rules);
  }

  private static Mapping.Rule rule(String flag, String pair, int equals) {
    if (equals < 1 || (equals == pair.length() - 1 && !flag.equals(Mapping.SET))) {
      throw Failure.wrongUse("Write --%s NAME=VALUE.".formatted(flag));
    }
    return new Mapping.Rule(flag, pair.substring(0, equals), pair.substring(equals + 1));
  }

  private void set(String name, String value) {
    switch (name) {
      case "format" -> format = value;
      case "null" -> nulls.add(value);
      case "delimiter" -> delimiter = value;
      case "encoding" -> encoding = value;
      case "no-header" -> noHeader = truth(name, value);
      case Mapping.SKIP -> skipped.addAll(List.of(value.split(",", -1)));
      case Mapping.RENAME -> renamed.add(value);
      case Mapping.SET -> constants.add(value);
      case Mapping.FORMAT -> formats.add(value);
      case "trim" -> trim = truth(name, value);
      case "date-format" -> dateFormat = value;
      case "decimal-comma" -> decimalComma = truth(name, value);
      case "decimal-point" -> decimalPoint = truth(name, value);
      default ->
          throw Failure.wrongUse(
              "Files have no setting %s. They have format, null, delimiter, encoding, no-header, skip-column, rename, set, trim, column-format, date-format, decimal-comma and decimal-point."
                  .formatted(name));
    }
  }

  static boolean truth(String name, String value) {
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
