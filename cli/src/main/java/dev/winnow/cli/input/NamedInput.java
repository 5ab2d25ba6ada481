package dev.winnow.cli.input;

import dev.winnow.cli.file.Input;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An input, and the name of its table.
 *
 * @param stated whether the user has named the table. Else the name is the input's own.
 * @param keys null unless it is a table of another database's
 */
public record NamedInput(Input input, String table, boolean stated, @Nullable SourceKeys keys) {
  private static final Pattern DATE =
      Pattern.compile("[ _.-]+\\d{4}-?\\d\\d(-?\\d\\d)?([ _T-]?\\d{2,6})?$");

  /** The names that its table may have, the likeliest first. A new table gets the last. */
  public List<String> tableNames() {
    if (stated) {
      return List.of(table);
    }
    String undated = keys == null ? DATE.matcher(table).replaceFirst("") : table;
    List<String> plain = Stream.of(table, undated).map(NamedInput::plain).distinct().toList();
    return Stream.concat(
            Stream.of(table, undated).distinct().map(name -> '"' + name + '"'), plain.stream())
        .toList();
  }

  /** A name in lower case, with underscores for all that is no letter or digit. */
  public static String plain(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC)
        .replaceAll("[^\\p{L}\\p{M}\\p{N}_]+", " ")
        .strip()
        .replace(' ', '_')
        .toLowerCase(Locale.ROOT);
  }
}
