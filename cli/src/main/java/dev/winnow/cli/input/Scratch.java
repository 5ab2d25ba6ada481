package dev.winnow.cli.input;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A private temporary folder, which is made when it is first needed. */
final class Scratch implements Closeable {
  private final List<Path> files = new ArrayList<>();
  private @Nullable Path folder;

  /** The path for a new file. No name of the user's is part of it. */
  Path next() throws IOException {
    if (folder == null) {
      folder = Files.createTempDirectory("winnow-");
      folder.toFile().deleteOnExit();
    }
    Path file = folder.resolve(Integer.toString(files.size()));
    file.toFile().deleteOnExit();
    files.add(file);
    return file;
  }

  @Override
  public void close() throws IOException {
    for (Path file : files) {
      Files.deleteIfExists(file);
    }
    if (folder != null) {
      Files.deleteIfExists(folder);
    }
  }
}
