package dev.winnow.cli.format;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.winnow.cli.file.TextLines;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/** The fields of the record that FastCSV read last, and which of them were in quotes. */
final class CsvFields extends AbstractBaseCsvCallbackHandler<CsvFields> {
  private final ArrayList<String> texts = new ArrayList<>();
  private final BitSet quoted = new BitSet();

  static CsvReader.CsvReaderBuilder reader(char delimiter) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .skipEmptyLines(false)
        .allowMissingFields(true)
        .allowExtraFields(true);
  }

  /** The best that can be made of one line, however its quotes stand. */
  static CsvFields guess(String line, char delimiter) {
    CsvFields fields = new CsvFields();
    Iterator<CsvFields> only =
        reader(delimiter)
            .allowExtraCharsAfterClosingQuote(true)
            .build(fields, TextLines.withoutEnd(line))
            .iterator();
    return only.hasNext() ? only.next() : fields;
  }

  /** Takes a line that has no quote, and so needs no parser. */
  CsvFields split(String line, char delimiter) {
    handleBegin(0);
    int end = TextLines.endOf(line);
    int from = 0;
    for (int to = line.indexOf(delimiter);
        to >= 0 && to < end;
        to = line.indexOf(delimiter, from)) {
      texts.add(line.substring(from, to));
      from = to + 1;
    }
    texts.add(line.substring(from, end));
    return this;
  }

  List<String> texts() {
    return texts;
  }

  String text(int index) {
    return texts.get(index);
  }

  boolean quoted(int index) {
    return quoted.get(index);
  }

  boolean quotedUpTo(int size) {
    return quoted.nextClearBit(0) >= size;
  }

  boolean allQuoted() {
    return quotedUpTo(texts.size());
  }

  boolean blank() {
    for (int i = 0; i < texts.size(); i++) {
      if (!texts.get(i).isBlank()) {
        return false;
      }
    }
    return true;
  }

  @Override
  protected void handleBegin(long line) {
    texts.clear();
    quoted.clear();
  }

  @Override
  protected void handleField(int index, char[] buffer, int offset, int length, boolean inQuotes) {
    if (inQuotes) {
      quoted.set(index);
    }
    texts.add(length == 0 ? "" : new String(buffer, offset, length));
  }

  @Override
  protected void handleEmpty() {
    texts.add("");
  }

  @Override
  protected CsvFields buildRecord() {
    return this;
  }
}
