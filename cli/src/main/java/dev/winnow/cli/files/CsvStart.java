package dev.winnow.cli.files;

import java.util.List;

/**
 * How a CSV file begins.
 *
 * @param titleLines how many lines lie above the header
 */
record CsvStart(char delimiter, int titleLines) {
  private static final int MOST_TITLE_LINES = 30;

  /** Finds the line and the delimiter that name the most columns. */
  static CsvStart find(
      TextLines lines, List<Character> delimiters, Destination table, boolean header) {
    CsvStart best = null;
    long most = 0;
    for (int above = 0; above <= MOST_TITLE_LINES; above++) {
      String line = lines.next();
      if (line == null) {
        break;
      }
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
            ? named > 1 && named == cells.size()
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
