package dev.winnow.cli.format;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.file.Columns;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Grid;
import dev.winnow.cli.file.Input;
import dev.winnow.cli.file.InputBytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** An Excel workbook, whose sheets are read a row at a time. */
public final class Workbook {
  // A workbook keeps each distinct text once, and its reader must hold them all.
  private static final int HEAP_FOR_A_BYTE_OF_TEXTS = 3;

  private final String name;
  private final Path file;

  /** Fails if it is damaged, or too large. */
  public Workbook(InputBytes bytes) throws IOException {
    this.name = bytes.name();
    this.file = bytes.file();
    try (ZipArchive zip = new ZipArchive(file, name)) {
      for (ZipEntry entry : zip.files()) {
        boolean streamed = entry.getName().matches("xl/(worksheets|media)/.*");
        if (!streamed
            && entry.getSize() * HEAP_FOR_A_BYTE_OF_TEXTS > Runtime.getRuntime().maxMemory()) {
          throw Failure.fatal(
              name
                  + " has more text than this heap can hold. Save it as CSV, or raise -Xmx in JDK_JAVA_OPTIONS.");
        }
        zip.copy(entry, OutputStream.nullOutputStream());
      }
    }
  }

  /** The names of the sheets that have any cell, with whether each is shown. */
  public Map<String, Boolean> sheets() throws IOException {
    Map<String, Boolean> sheets = new LinkedHashMap<>();
    try (ReadableWorkbook book = open()) {
      for (Sheet sheet : book.getSheets().toList()) {
        try (var rows = sheet.openStream()) {
          if (rows.anyMatch(row -> row.getFirstNonEmptyCell().isPresent())) {
            sheets.put(sheet.getName(), sheet.getVisibility() == SheetVisibility.VISIBLE);
          }
        }
      }
    } catch (RuntimeException | IOException broken) {
      throw damaged(name);
    }
    return sheets;
  }

  public Input sheet(String sheet) {
    return new Input() {
      @Override
      public String name() {
        return name + "#" + sheet;
      }

      @Override
      public long size() {
        return -1;
      }

      @Override
      public Grid grid(FileSettings settings, @Nullable Columns columns, Consumer<String> notes)
          throws IOException {
        return new SheetGrid(
            name(),
            () -> new SheetRecords(Workbook.this.open(), sheet, name()),
            settings,
            columns,
            notes);
      }
    };
  }

  private ReadableWorkbook open() throws IOException {
    return new ReadableWorkbook(file.toFile(), new ReadingOptions(true, true));
  }

  /** Not with the reader's message, which may quote a cell. */
  private static Failure damaged(String name) {
    return Failure.fatal(
        name
            + " is a workbook that is damaged. Open it in a spreadsheet and save it again, or fetch it again.");
  }
}
