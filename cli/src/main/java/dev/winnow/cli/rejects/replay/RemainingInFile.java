package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.PrivateFile;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.rejects.source.RejectHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes what is not loaded to a new file, which can be mended and replayed in its turn. */
final class RemainingInFile implements RemainingRecords {

  private final Path source;
  private final @Nullable Path output;
  private final RecordSpool spool;
  private final PrivateFile file;

  RemainingInFile(Path source, @Nullable Path output, RecordSpool spool) throws IOException {
    if (output != null && taken(output)) {
      throw Failure.wrongUse(
          output + " exists, and may hold rejects. Name a new file with --output.");
    }
    this.source = source;
    this.output = output;
    this.spool = spool;
    this.file = new PrivateFile(output == null ? unusedName() : output);
  }

  @Override
  public void store(Connection transaction, List<ReplayEntry> entries) throws IOException {
    for (ReplayEntry entry : entries) {
      if (entry.status().left()) {
        file.out()
            .write(
                entry.newFaults() < 0
                    ? spool.file().read(entry.stored())
                    : Json.bytes(spool.json(entry.stored()).setAll(spool.json(entry.newFaults()))));
        file.out().write('\n');
      }
    }
    file.sync();
  }

  @Override
  public String committed(long count) throws IOException {
    if (count == 0) {
      return "Nothing is left to replay.";
    }
    // Another replay may have taken the name meanwhile.
    Path path = output == null || taken(output) ? unusedName() : output;
    file.publish(path);
    return "Left in " + path + ": " + Terminal.counted(count, "record") + ".";
  }

  /** A link that leads nowhere has its name too. */
  private static boolean taken(Path path) {
    return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
  }

  private Path unusedName() {
    Path beside = output == null ? source : output;
    String stem = RejectHistory.stem(beside);
    return IntStream.iterate(1, number -> number + 1)
        .mapToObj(number -> beside.resolveSibling(stem + ".replay-" + number + ".jsonl"))
        .filter(path -> !taken(path))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
