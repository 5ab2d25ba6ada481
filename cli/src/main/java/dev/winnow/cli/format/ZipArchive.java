package dev.winnow.cli.format;

import dev.winnow.cli.command.Failure;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * A zip file whose names and sizes are known to be harmless, and whose content is checked as it is
 * read.
 */
public final class ZipArchive implements Closeable {
  private static final int MAX_FILES = 10_000;
  private static final long MAX_BYTES = 100_000_000_000L;
  // Real data shrinks by far less, though a small file may be all padding.
  private static final long MAX_RATIO = 500;
  private static final long ANY_RATIO_BYTES = 100_000_000;

  private final ZipFile zip;
  private final String name;
  private final List<ZipEntry> files;

  /** Reads the list of files, and no more. */
  public ZipArchive(Path path, String name) throws IOException {
    this.name = name;
    try {
      // Names that are not marked as UTF-8 may be in any encoding, and this one refuses none.
      this.zip = new ZipFile(path.toFile(), Charset.forName("IBM437"));
    } catch (ZipException | EOFException | IllegalArgumentException broken) {
      throw damaged();
    }
    this.files =
        zip.stream()
            .filter(entry -> !entry.isDirectory())
            .limit(MAX_FILES + 1)
            .map(ZipEntry.class::cast)
            .toList();
    String refusal = refusal(Files.size(path));
    if (refusal != null) {
      zip.close();
      throw Failure.fatal(
          name
              + " "
              + refusal
              + ", so nothing of it was read. If you trust it, unpack it yourself.");
    }
  }

  public List<ZipEntry> files() {
    return files;
  }

  /** Unpacks one file. It fails as soon as that is longer than the list says. */
  public void copy(ZipEntry entry, OutputStream out) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      byte[] buffer = new byte[1 << 16];
      long left = entry.getSize();
      for (int count = in.read(buffer); count >= 0 && left >= 0; count = in.read(buffer)) {
        left -= count;
        out.write(buffer, 0, count);
      }
      if (left != 0 || in.getChecksum().getValue() != entry.getCrc()) {
        throw damaged();
      }
    } catch (ZipException | EOFException broken) {
      throw damaged();
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private @Nullable String refusal(long packed) {
    if (files.size() > MAX_FILES) {
      return "holds more than 10,000 files";
    }
    if (files.stream()
        .anyMatch(
            entry -> entry.getName().matches("(?s)([/\\\\]|\\w:|(.*[/\\\\])?\\.\\.[/\\\\]).*"))) {
      return "holds a file that would unpack outside its folder";
    }
    double unpacked = files.stream().mapToDouble(ZipEntry::getSize).sum();
    return unpacked > MAX_BYTES || unpacked > Math.max(ANY_RATIO_BYTES, MAX_RATIO * packed)
        ? "would unpack to more than 100 GB, or to more than 500 times its size"
        : null;
  }

  private Failure damaged() {
    return Failure.fatal(
        name
            + " is a zip file or workbook that is damaged, cut short or encrypted. Fetch it again, or save it without a password.");
  }
}
