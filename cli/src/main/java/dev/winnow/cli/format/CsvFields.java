package dev.winnow.cli.format;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.winnow.cli.file.TextLines;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/** The fields of the record that FastCSV read last, and which of them were in quotes. */
final class CsvFields extends CsvCallbackHandler<CsvFields> {
  private final List<String> texts = new ArrayList<>();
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

  List<String> texts() {
    return texts;
  }

  boolean quoted(int index) {
    return quoted.get(index);
  }

  boolean allQuoted() {
    return quoted.nextClearBit(0) == texts.size();
  }

  boolean blank() {
    for (String text : texts) {
      if (!text.isBlank()) {
        return false;
      }
    }
    return true;
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return texts.size();
  }

  @Override
  protected void beginRecord(long line) {
    texts.clear();
    quoted.clear();
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean inQuotes) {
    if (inQuotes) {
      quoted.set(texts.size());
    }
    texts.add(length == 0 ? "" : new String(buffer, offset, length));
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {
    throw new IllegalStateException("Comments are not turned on.");
  }

  @Override
  protected void setEmpty() {
    texts.add("");
  }

  @Override
  protected CsvFields buildRecord() {
    return this;
  }
}
