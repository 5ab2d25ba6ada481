package dev.winnow.cli.format;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.winnow.cli.file.TextLines;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads records through FastCSV, which is given a line at a time. So a record's raw text is known,
 * and a stray quote spoils only its own line: the lines that it swallowed are read again.
 */
final class CsvRecords {
  /** Thrown through the parser, which would take the end of the input for a closing quote. */
  private static final class Unclosed extends IOException {
    private static final long serialVersionUID = 1L;
  }

  private static final int MAX_LINES_OF_A_RECORD = 100_000;

  private final TextLines lines;
  private final int width;
  private final char delimiter;
  private final Deque<String> waiting = new ArrayDeque<>();
  private final List<String> taken = new ArrayList<>();
  private final CsvFields fields = new CsvFields();
  private Iterator<CsvFields> parser;
  private long takenCharacters;
  private long records;
  private long line;
  private @Nullable String problem;

  /** The width is the number of fields that a record should have; 0 if that is not known. */
  CsvRecords(TextLines lines, char delimiter, int titleLines, int width) {
    this.width = width;
    for (int i = 0; i < titleLines; i++) {
      lines.next();
    }
    this.lines = lines;
    this.delimiter = delimiter;
    this.parser = newParser();
  }

  /** The fields of the next record that is not blank, until the next call; null after the last. */
  @Nullable CsvFields next() {
    CsvFields cells = parse();
    while (cells != null && cells.blank() && problem == null) {
      cells = parse();
    }
    records++;
    return cells;
  }

  private @Nullable CsvFields parse() {
    taken.clear();
    takenCharacters = 0;
    problem = null;
    if (!anyLine()) {
      return null;
    }
    line = lines.number() - waiting.size() + 1;
    if (waiting.getFirst().indexOf('"') < 0) {
      return fields.split(take(), delimiter);
    }
    try {
      CsvFields cells = parser.next();
      // Most writers of TSV quote nothing, so two quotes in different rows are just text.
      return delimiter == '\t' && records > 0 && mayBeSeveral() ? firstLineAlone("") : cells;
    } catch (UncheckedIOException unclosed) {
      return firstLineAlone("a quote is not closed");
    } catch (CsvParseException broken) {
      // The parser wraps whatever its reader throws.
      Throwable cause = broken.getCause();
      if (cause != null && !(cause instanceof CsvParseException)) {
        throw cause instanceof RuntimeException own ? own : broken;
      }
      return firstLineAlone(
          taken.size() == 1 ? "text follows a closing quote" : "a quote is not closed");
    }
  }

  /** The line on which the record starts. */
  long line() {
    return line;
  }

  /** What is wrong with the record's quotes; null if nothing is. */
  @Nullable String problem() {
    return problem;
  }

  /** With its line's end. */
  String text() {
    return taken.size() == 1 ? taken.get(0) : String.join("", taken);
  }

  /** Whether it has several lines, each with the delimiters of a whole record. */
  boolean mayBeSeveral() {
    return taken.size() > 1 && taken.stream().allMatch(this::looksWhole);
  }

  private boolean looksWhole(String text) {
    return width > 1 && text.chars().filter(unit -> unit == delimiter).count() == width - 1;
  }

  int characters() {
    return (int) takenCharacters;
  }

  private CsvFields firstLineAlone(String why) {
    while (taken.size() > 1) {
      waiting.addFirst(taken.remove(taken.size() - 1));
    }
    takenCharacters = taken.get(0).length();
    parser = newParser();
    if (delimiter == '\t' && looksWhole(taken.get(0))) {
      return fields.split(taken.get(0), delimiter);
    }
    problem = why;
    return CsvFields.guess(taken.get(0), delimiter);
  }

  private String take() {
    String next = waiting.removeFirst();
    taken.add(next);
    takenCharacters += next.length();
    return next;
  }

  private boolean anyLine() {
    String next = waiting.isEmpty() ? lines.next() : null;
    return next == null ? !waiting.isEmpty() : waiting.add(next);
  }

  private Iterator<CsvFields> newParser() {
    Reader lineByLine =
        new Reader() {
          private String current = "";
          private int at;

          @Override
          public int read(char[] into, int offset, int length) throws Unclosed {
            if (at == current.length()) {
              // Without these bounds, each stray quote could have the rest of the file read again.
              boolean tooMany =
                  taken.size() >= MAX_LINES_OF_A_RECORD
                      || (width > 0 && !taken.isEmpty() && fields.texts().size() > 2 * width);
              if (tooMany
                  || !anyLine()
                  || takenCharacters + waiting.getFirst().length()
                      > TextLines.MAX_RECORD_LENGTH + 2) {
                throw new Unclosed();
              }
              current = take();
              at = 0;
            }
            int count = Math.min(length, current.length() - at);
            current.getChars(at, at + count, into, offset);
            at += count;
            return count;
          }

          @Override
          public void close() {
            // The lines belong to the caller.
          }
        };
    return CsvFields.reader(delimiter)
        .allowExtraCharsAfterClosingQuote(false)
        .build(fields, lineByLine)
        .iterator();
  }
}
