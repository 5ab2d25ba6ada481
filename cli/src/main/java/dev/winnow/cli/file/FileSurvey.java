package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Conventions.Clue;
import dev.winnow.cli.convert.Converter;
import dev.winnow.cli.convert.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one reading of a whole file shows of each column. It is made when the first value cannot be
 * judged alone, so a row's place in the file never changes how it is read. Malformed records count
 * for nothing, as their values may lie in the wrong columns.
 */
final class FileSurvey {
  /** How one column's values are spelled. */
  static final class ColumnClues {
    private record DateSpelling(Clue order, char separator) {}

    private final Map<DateSpelling, Long> firstLines = new LinkedHashMap<>();
    private long points;
    private long commas;
    private boolean stated;

    /** How many numbers can only have a decimal point. */
    long points() {
      return points;
    }

    long commas() {
      return commas;
    }

    /** Whether any row has a value that the column could hold. */
    boolean stated() {
      return stated;
    }

    /** Where the first date stands that can only have this order; 0 if none does. */
    long firstLine(Clue order) {
      for (Map.Entry<DateSpelling, Long> first : firstLines.entrySet()) {
        if (first.getKey().order() == order) {
          return first.getValue();
        }
      }
      return 0;
    }

    /** The same among the dates with this separator. */
    long firstLine(Clue order, char separator) {
      return firstLines.getOrDefault(new DateSpelling(order, separator), 0L);
    }

    private void add(Cell cell, long line) {
      stated = stated || Converter.mayConvert(cell.field(), cell.text(), cell.literal());
      Clue clue = cell.literal() ? null : Converter.clue(cell.field(), cell.text());
      if (clue == Clue.DECIMAL_POINT) {
        points++;
      } else if (clue == Clue.DECIMAL_COMMA) {
        commas++;
      } else if (clue != null) {
        // Such a date starts with a number of one digit or two.
        String date = Conventions.bare(cell.text());
        char separator = date.charAt(Character.isDigit(date.charAt(1)) ? 2 : 1);
        firstLines.putIfAbsent(new DateSpelling(clue, separator), line);
      }
    }
  }

  private record Cell(Field field, String text, boolean literal) {}

  // Two tables' fields may be equal.
  private final IdentityHashMap<Field, ColumnClues> columns = new IdentityHashMap<>();
  private final boolean anyCommas;

  FileSurvey(TableFile file) {
    List<Cell> ofRecord = new ArrayList<>();
    try {
      file.scan(
          (field, text, literal) -> {
            ofRecord.add(new Cell(field, text, literal));
            return text;
          },
          row -> {
            if (row.source().raw() == null) {
              ofRecord.forEach(cell -> of(cell.field()).add(cell, row.source().line()));
            }
            ofRecord.clear();
            row.noteNesting();
          });
    } catch (IOException failure) {
      throw Failure.of(failure);
    }
    anyCommas = columns.values().stream().anyMatch(column -> column.commas > 0);
  }

  ColumnClues of(Field field) {
    return columns.computeIfAbsent(field, same -> new ColumnClues());
  }

  /** Whether any column has a decimal comma. */
  boolean anyCommas() {
    return anyCommas;
  }
}
