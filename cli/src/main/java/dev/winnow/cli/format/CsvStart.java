package dev.winnow.cli.format;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.TextLines;
import dev.winnow.cli.loader.TargetTable;
import java.util.ArrayList;
import java.util.List;

/**
 * How a CSV file begins.
 *
 * @param titleLines how many lines lie above the header
 */
public record CsvStart(char delimiter, int titleLines) {
  private static final int MAX_TITLE_LINES = 30;

  /** Finds the header and the delimiter, and fails if rows may lie above that header. */
  public static CsvStart find(
      String file,
      TextLines lines,
      List<Character> delimiters,
      TargetTable table,
      FileSettings settings) {
    List<String> seen = new ArrayList<>();
    CsvStart start = best(lines, seen, delimiters, table, settings);
    for (int i = 0; i < start.titleLines; i++) {
      if (start.mayBeData(seen.get(i), seen.get(start.titleLines), table)) {
        throw Failure.fatal(
            "%s: line %d seems to be the header, but line %d above it looks like a row or another header. Put one header first, or remove the title."
                .formatted(file, start.titleLines + 1, i + 1));
      }
    }
    return start;
  }

  /** A title fills few cells, and names one column at most, beside its value. */
  private boolean mayBeData(String line, String header, TargetTable table) {
    List<String> cells = filled(line);
    long named = cells.stream().filter(table::knows).count();
    return named > 1
        || (named == 1 && cells.size() == 1)
        || (cells.size() > 1 && cells.size() * 2 > filled(header).size());
  }

  private List<String> filled(String line) {
    return CsvFields.guess(line, delimiter).texts().stream()
        .filter(cell -> !cell.isBlank())
        .toList();
  }

  /** The first line that is a whole header, or else the one that names the most columns. */
  private static CsvStart best(
      TextLines lines,
      List<String> seen,
      List<Character> delimiters,
      TargetTable table,
      FileSettings settings) {
    boolean header = settings.header();
    CsvStart best = null;
    long most = 0;
    for (int above = 0; above <= MAX_TITLE_LINES; above++) {
      String line = lines.next();
      if (line == null) {
        break;
      }
      seen.add(line);
      if (line.isBlank()) {
        continue;
      }
      if (best == null) {
        best = new CsvStart(delimiters.get(0), header ? above : 0);
      }
      for (char delimiter : delimiters) {
        List<String> cells = CsvFields.guess(line, delimiter).texts();
        long named = header ? cells.stream().filter(table::knows).count() : 0;
        if (header
            ? named > 1
                && cells.stream()
                    .allMatch(cell -> table.knows(cell) || cell.isBlank() || settings.skips(cell))
            : cells.size() == table.positional().size()) {
          return new CsvStart(delimiter, header ? above : 0);
        }
        if (named > most) {
          most = named;
          best = new CsvStart(delimiter, above);
        }
      }
    }
    return best == null ? new CsvStart(delimiters.get(0), 0) : best;
  }
}
