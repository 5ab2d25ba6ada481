package dev.winnow.cli.file;

import dev.winnow.cli.convert.AmbiguousValue;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Field;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Settles a doubtful number or date by the other values of its column, in the whole file. Other
 * columns may come from other systems, so they can raise a doubt but never settle one.
 */
final class ConventionDetector implements Conventions {
  private final TableFile file;
  private final Field field;
  private final Consumer<String> notes;
  private boolean noted;

  ConventionDetector(TableFile file, Field field, Consumer<String> notes) {
    this.file = file;
    this.field = field;
    this.notes = notes;
  }

  @Override
  public Clue sign(String number, @Nullable Clue own) throws AmbiguousValue {
    long points = clues().points();
    long commas = clues().commas();
    if (points == 0 && commas > 0) {
      note("decimal commas");
      file.found(field, Clue.DECIMAL_COMMA);
      return Clue.DECIMAL_COMMA;
    }
    // Where commas part the cells, a point is a decimal one until a value shows otherwise.
    boolean usualPoint =
        number.indexOf(',') < 0 && !file.mayHaveDecimalCommas() && !file.survey().anyCommas();
    if (own == null ? commas == 0 && (points > 0 || usualPoint) : points > commas) {
      return Clue.DECIMAL_POINT;
    }
    throw points > 0 ? doubtfulSign("its column has both") : doubtfulSign();
  }

  @Override
  public void requireShownSign() throws AmbiguousValue {
    if (clues().points() + clues().commas() == 0) {
      throw doubtfulSign();
    }
  }

  @Override
  public Clue order(char separator) throws AmbiguousValue {
    requireOneOrder();
    boolean dayFirst = clues().firstLine(Clue.DAY_FIRST, separator) > 0;
    if (!dayFirst && clues().firstLine(Clue.MONTH_FIRST, separator) == 0) {
      throw new AmbiguousValue(
          "may have the day or the month first, and no other date of its column tells. Give its spelling with --date-format, such as d/M/yyyy or M/d/yyyy.");
    }
    note("dates with the " + (dayFirst ? "day" : "month") + " first");
    Clue order = dayFirst ? Clue.DAY_FIRST : Clue.MONTH_FIRST;
    file.found(field, order);
    return order;
  }

  @Override
  public void requireOneOrder() throws AmbiguousValue {
    long dayFirst = clues().firstLine(Clue.DAY_FIRST);
    long monthFirst = clues().firstLine(Clue.MONTH_FIRST);
    if (dayFirst > 0 && monthFirst > 0) {
      throw new AmbiguousValue(
          "is in a column that has the day first on line %d, and the month first on line %d. Correct the file: --date-format can give only one order."
              .formatted(dayFirst, monthFirst));
    }
  }

  @Override
  public void requireOrder(Clue given, char separator) throws AmbiguousValue {
    boolean dayFirst = given == Clue.DAY_FIRST;
    long line = clues().firstLine(dayFirst ? Clue.MONTH_FIRST : Clue.DAY_FIRST, separator);
    if (line > 0) {
      throw new AmbiguousValue(
          "is in a column whose date on line %d is valid only with the %s first, so the others may be misread. Correct --date-format, or that date."
              .formatted(line, dayFirst ? "month" : "day"));
    }
  }

  private FileSurvey.ColumnClues clues() {
    return file.survey().of(field);
  }

  private void note(String spelling) {
    if (!noted) {
      noted = true;
      notes.accept(
          "%s has %s in %s, and is read so.".formatted(file.name(), spelling, field.name()));
    }
  }

  private static AmbiguousValue doubtfulSign() {
    return doubtfulSign("no other number of its column tells");
  }

  private static AmbiguousValue doubtfulSign(String why) {
    return new AmbiguousValue(
        "may have a decimal sign or a separator between thousands, and %s. Give --decimal-point or --decimal-comma."
            .formatted(why));
  }
}
