package dev.winnow.cli.command;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** A file for row values: readable by its owner alone, and under its name only once it is whole. */
public final class PrivateFile implements Closeable {
  private final Path draft;
  private final FileChannel channel;
  private final OutputStream out;

  /** Starts a draft beside the place that the file is meant for. */
  public PrivateFile(Path path) throws IOException {
    Path folder = Objects.requireNonNullElse(path.toAbsolutePath().getParent(), path);
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw Failure.fatal(
          "Cannot write %s: its folder is missing or read-only. Name another file with --output."
              .formatted(path));
    }
    // The draft takes the name's place, which would destroy a device or a pipe.
    if (Files.exists(path) && !Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
      throw Failure.wrongUse(path + " is no ordinary file. Name another with --output.");
    }
    // A temporary file is made with access for its owner alone.
    this.draft = Files.createTempFile(folder, "winnow-", ".part");
    draft.toFile().deleteOnExit();
    this.channel = FileChannel.open(draft, StandardOpenOption.WRITE);
    this.out = new BufferedOutputStream(Channels.newOutputStream(channel));
  }

  public OutputStream out() {
    return out;
  }

  /** Makes what was written durable. */
  public void sync() throws IOException {
    out.flush();
    channel.force(true);
  }

  /** Gives the file its name, in the same folder. */
  public void publish(Path path, CopyOption... options) throws IOException {
    sync();
    channel.close();
    Files.move(draft, path, options);
  }

  /** Removes the file, unless it was published. */
  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(draft);
  }
}
