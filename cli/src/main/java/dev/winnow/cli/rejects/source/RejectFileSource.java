package dev.winnow.cli.rejects.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.Device;
import dev.winnow.internal.reject.RotatedFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A reject file after those that it was rotated to, perhaps torn by a crash or saved by an editor.
 */
public record RejectFileSource(Path path, Options.ErrorFieldNames names) implements RejectSource {
  // A line is in memory several times over: as bytes, as text and as values.
  private static final int MAX_LINE_BYTES =
      (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 16);
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public void read(Reader reader) throws IOException, SQLException {
    if (!(exists() || Files.exists(path)) || Files.isDirectory(path)) {
      throw Failure.fatal(
          "There is no reject file %s. A load makes one at its first reject. Name another file, or a table with --reject-table."
              .formatted(path));
    }
    Lines lines = new Lines(reader);
    List<Path> rotated = rotated();
    while (true) {
      // An open file can be read to its end under any name, but must not be read as a rotated one
      // too.
      try (InputStream latest = open(path)) {
        List<Path> before = rotated;
        rotated = rotated();
        if (rotated.equals(before)) {
          for (Path file : rotated) {
            try (InputStream in = open(file)) {
              lines.read(in, " of " + file.getFileName());
            }
          }
          lines.read(latest, "");
          break;
        }
      }
    }
    if (lines.anyUnreadable && !lines.anyRead) {
      throw Failure.fatal(
          "No line of %s is a reject record. Save it as UTF-8, with one JSON object on each line."
              .formatted(path));
    }
  }

  /** Whether another path leads to it, or to one of its rotated files. */
  public boolean includes(Path other) throws IOException {
    for (Path own : Stream.concat(Stream.of(path), rotated().stream()).toList()) {
      if (Files.exists(own) && Files.exists(other) && Files.isSameFile(own, other)) {
        return true;
      }
    }
    return false;
  }

  private List<Path> rotated() {
    try {
      return new RotatedFiles(path).list();
    } catch (IOException failure) {
      throw Failure.of(failure);
    }
  }

  /** Empty if the file has just been moved. */
  private static InputStream open(Path file) throws IOException {
    if (Device.isAt(file)) {
      try {
        return Channels.newInputStream(Device.open(file, StandardOpenOption.READ));
      } catch (IOException failure) {
        throw Failure.fatal(
            "%s cannot be read: %s. Name the reject file itself."
                .formatted(file, failure.getMessage()));
      }
    }
    try {
      return Files.newInputStream(file);
    } catch (NoSuchFileException moved) {
      return InputStream.nullInputStream();
    }
  }

  /** One reading of the files. */
  private final class Lines {
    private final Reader reader;
    private boolean anyRead;
    private boolean anyUnreadable;

    Lines(Reader reader) {
      this.reader = reader;
    }

    void read(InputStream in, String ofFile) throws IOException {
      ByteLines lines = new ByteLines(in, MAX_LINE_BYTES);
      long number = 0;
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        String place = "line " + ++number + ofFile;
        try {
          String text = decode(line, lines.tooLong());
          if (!text.isBlank()) {
            reader.record(StoredReject.of(Json.parse(text), place, names));
            anyRead = true;
          }
        } catch (UnreadableRecord why) {
          anyUnreadable = true;
          reader.unreadable(path + ": " + place + " " + why.getMessage() + ".", line);
        }
      }
    }
  }

  private static String decode(byte[] line, boolean tooLong) throws UnreadableRecord {
    if (tooLong) {
      throw new UnreadableRecord(
          "is longer than %s MB, a sixteenth of the heap; raise -Xmx in JDK_JAVA_OPTIONS"
              .formatted(MAX_LINE_BYTES >> 20));
    }
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(line)).toString();
      // On any line, as files get joined.
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    } catch (CharacterCodingException badBytes) {
      throw new UnreadableRecord("is not UTF-8");
    }
  }

  @Override
  public boolean exists() {
    return Files.isRegularFile(path) || (!Device.isAt(path) && !rotated().isEmpty());
  }

  @Override
  public void setState(RejectState state, List<String> ids) throws IOException {
    history().add(state, ids);
  }

  public RejectHistory history() {
    return RejectHistory.of(path);
  }
}
