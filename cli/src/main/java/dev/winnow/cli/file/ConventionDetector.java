package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.AmbiguousValue;
import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Conventions.Clue;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.loader.InputRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Settles a doubtful number or date by the rest of its file. */
public final class ConventionDetector implements Conventions {
  /** A file, as far as it gives clues. */
  public interface Sample {
    String name();

    /** Reads rows from the start while more are wanted, with the values that the cells give. */
    void survey(CellReader cells, Predicate<InputRow> wantsMore) throws IOException;

    /** Whether its form suggests a country that writes decimal commas. */
    default boolean mayHaveDecimalCommas() {
      return false;
    }
  }

  private static final int ENOUGH_CLUES = 1_000;

  private final Sample file;
  private final Consumer<String> notes;
  private final Map<Character, Map<Clue, Integer>> dateClues = new HashMap<>();
  private @Nullable Map<Clue, Integer> signClues;

  ConventionDetector(Sample file, Consumer<String> notes) {
    this.file = file;
    this.notes = notes;
  }

  @Override
  public Clue sign(String number, @Nullable Clue own) throws AmbiguousValue {
    int points = signClues().getOrDefault(Clue.DECIMAL_POINT, 0);
    int commas = signClues().getOrDefault(Clue.DECIMAL_COMMA, 0);
    if (points == 0 && commas > 0) {
      return Clue.DECIMAL_COMMA;
    }
    // Where commas part the cells, a point is a decimal one until a value shows otherwise.
    boolean usualPoint = number.indexOf(',') < 0 && !file.mayHaveDecimalCommas();
    if (own == null ? commas == 0 && (points > 0 || usualPoint) : points > commas) {
      return Clue.DECIMAL_POINT;
    }
    throw new AmbiguousValue(
        (points > 0
                ? "is in a file that has both decimal points and decimal commas."
                : "may have a decimal sign or a separator between thousands.")
            + " Give --decimal-point or --decimal-comma.");
  }

  @Override
  public void requireShownSign() throws AmbiguousValue {
    if (signClues().isEmpty()) {
      throw new AmbiguousValue(
          "may have a decimal sign or a separator between thousands. Give --decimal-point or --decimal-comma.");
    }
  }

  @Override
  public Clue order(char separator) throws AmbiguousValue {
    boolean first = !dateClues.containsKey(separator);
    Map<Clue, Integer> found =
        dateClues.computeIfAbsent(
            separator,
            same -> gather(Clue.DAY_FIRST, Clue.MONTH_FIRST, text -> separator(text) == separator));
    boolean dayFirst = found.containsKey(Clue.DAY_FIRST);
    if (dayFirst == found.containsKey(Clue.MONTH_FIRST)) {
      throw new AmbiguousValue(
          "may have the day or the month first, and the file's other dates %s. Give its spelling with --date-format, such as d/M/yyyy or M/d/yyyy."
              .formatted(dayFirst ? "disagree" : "do not tell"));
    }
    if (first) {
      notes.accept(
          "%s has dates with the %s first, and is read so."
              .formatted(file.name(), dayFirst ? "day" : "month"));
    }
    return dayFirst ? Clue.DAY_FIRST : Clue.MONTH_FIRST;
  }

  private Map<Clue, Integer> signClues() {
    if (signClues == null) {
      signClues = gather(Clue.DECIMAL_POINT, Clue.DECIMAL_COMMA, text -> true);
      if (signClues.keySet().equals(Set.of(Clue.DECIMAL_COMMA))) {
        notes.accept(file.name() + " has decimal commas, and is read so.");
      }
    }
    return signClues;
  }

  private static int separator(String date) {
    return Conventions.bare(date)
        .chars()
        .filter(unit -> unit < '0' || unit > '9')
        .findFirst()
        .orElse(0);
  }

  private Map<Clue, Integer> gather(Clue one, Clue other, Predicate<String> alike) {
    Map<Clue, Integer> found = new EnumMap<>(Clue.class);
    List<Clue> ofRecord = new ArrayList<>();
    CellReader watcher =
        (field, text, literal) -> {
          Clue clue = literal ? null : Converter.clue(field, text);
          if ((clue == one || clue == other) && alike.test(text)) {
            ofRecord.add(clue);
          }
          return text;
        };
    try {
      file.survey(
          watcher,
          row -> {
            if (row.source().raw() == null) {
              ofRecord.forEach(clue -> found.merge(clue, 1, Integer::sum));
            }
            ofRecord.clear();
            return found.getOrDefault(one, 0) + found.getOrDefault(other, 0) < ENOUGH_CLUES;
          });
    } catch (IOException failure) {
      throw Failure.of(failure);
    }
    return found;
  }
}
