package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.AmbiguousValue;
import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Conventions.Clue;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.convert.DatePattern;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Settles a doubtful number or date by the user's flags, or else by the rest of its file. */
public final class ConventionDetector implements Conventions {
  /** A file, as far as it gives clues. */
  public interface Sample {
    String name();

    /**
     * Reads the rows from the start.
     *
     * @param cells gives the value of each text
     * @param progress is told of the stored bytes as they are read
     */
    RowReader open(CellReader cells, LongConsumer progress) throws IOException;

    /** Whether its form suggests a country that writes decimal commas. */
    default boolean mayHaveDecimalCommas() {
      return false;
    }
  }

  private static final int ENOUGH_CLUES = 1_000;

  private final Sample file;
  private final FileSettings settings;
  private final Consumer<String> notes;
  private final Map<Clue, Integer> clues = new EnumMap<>(Clue.class);
  private final Map<Character, Map<Clue, Integer>> dateClues = new HashMap<>();
  private boolean numbersSurveyed;

  ConventionDetector(Sample file, FileSettings settings, Consumer<String> notes) {
    this.file = file;
    this.settings = settings;
    this.notes = notes;
  }

  @Override
  public @Nullable Clue givenSign() {
    return settings.decimalSign();
  }

  @Override
  public @Nullable DatePattern givenPattern() {
    return settings.datePattern();
  }

  @Override
  public Clue sign(String number, @Nullable Clue own) throws AmbiguousValue {
    surveyNumbers();
    int points = count(Clue.DECIMAL_POINT);
    int commas = count(Clue.DECIMAL_COMMA);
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
    surveyNumbers();
    if (clues.isEmpty()) {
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
          "may have the day or the month first, and the file's other dates "
              + (dayFirst ? "disagree" : "do not tell")
              + ". Give its spelling with --date-format, such as d/M/yyyy or M/d/yyyy.");
    }
    if (first) {
      notes.accept(
          file.name()
              + " has dates with the "
              + (dayFirst ? "day" : "month")
              + " first, and is read so.");
    }
    return dayFirst ? Clue.DAY_FIRST : Clue.MONTH_FIRST;
  }

  private void surveyNumbers() {
    if (!numbersSurveyed) {
      numbersSurveyed = true;
      clues.putAll(gather(Clue.DECIMAL_POINT, Clue.DECIMAL_COMMA, text -> true));
      if (count(Clue.DECIMAL_POINT) == 0 && count(Clue.DECIMAL_COMMA) > 0) {
        notes.accept(file.name() + " has decimal commas, and is read so.");
      }
    }
  }

  private int count(Clue clue) {
    return clues.getOrDefault(clue, 0);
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
    try (RowReader rows = file.open(watcher, bytes -> {})) {
      InputRow row;
      while (found.getOrDefault(one, 0) + found.getOrDefault(other, 0) < ENOUGH_CLUES
          && (row = rows.next()) != null) {
        if (row.source().raw() == null) {
          ofRecord.forEach(clue -> found.merge(clue, 1, Integer::sum));
        }
        ofRecord.clear();
      }
    } catch (IOException failure) {
      throw Failure.of(failure);
    }
    return found;
  }
}
