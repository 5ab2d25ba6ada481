package dev.winnow.cli.files;

import dev.winnow.cli.Failure;
import dev.winnow.cli.convert.Ambiguous;
import dev.winnow.cli.convert.Cells;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Conventions.Clue;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.convert.DatePattern;
import dev.winnow.internal.backend.DatabaseError;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Settles a doubtful number or date by the user's flags, or else by the rest of its file. */
final class Survey implements Conventions {
  private static final int ENOUGH_CLUES = 1_000;

  private final TableFile file;
  private final Settings settings;
  private final Consumer<String> notes;
  private final Map<Clue, Integer> clues = new EnumMap<>(Clue.class);
  private boolean numbersSurveyed;
  private boolean datesSurveyed;

  Survey(TableFile file, Settings settings, Consumer<String> notes) {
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
  public Clue sign(String number, @Nullable Clue own) throws Ambiguous {
    if (!numbersSurveyed) {
      numbersSurveyed = true;
      gather(Clue.DECIMAL_POINT, Clue.DECIMAL_COMMA);
      if (count(Clue.DECIMAL_POINT) == 0 && count(Clue.DECIMAL_COMMA) > 0) {
        notes.accept(file.name() + " has decimal commas, and is read so.");
      }
    }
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
    throw new Ambiguous(
        (points > 0
                ? "is in a file that has both decimal points and decimal commas."
                : "may have a decimal sign or a separator between thousands.")
            + " Give --decimal-point or --decimal-comma.");
  }

  @Override
  public Clue order() throws Ambiguous {
    boolean first = !datesSurveyed;
    if (first) {
      datesSurveyed = true;
      gather(Clue.DAY_FIRST, Clue.MONTH_FIRST);
    }
    boolean dayFirst = count(Clue.DAY_FIRST) > 0;
    if (dayFirst == (count(Clue.MONTH_FIRST) > 0)) {
      throw new Ambiguous(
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

  private int count(Clue clue) {
    return clues.getOrDefault(clue, 0);
  }

  private void gather(Clue one, Clue other) {
    List<Clue> ofRecord = new ArrayList<>();
    Cells watcher =
        (field, text, literal) -> {
          Clue clue = literal ? null : Converter.clue(field, text);
          if (clue == one || clue == other) {
            ofRecord.add(clue);
          }
          return text;
        };
    try (Rows rows = file.open(watcher, bytes -> {})) {
      FileRow row;
      while (count(one) + count(other) < ENOUGH_CLUES && (row = rows.next()) != null) {
        if (row.source().raw() == null) {
          ofRecord.forEach(clue -> clues.merge(clue, 1, Integer::sum));
        }
        ofRecord.clear();
      }
    } catch (IOException | SQLException | DatabaseError failure) {
      throw Failure.of(failure);
    }
  }
}
