package dev.winnow.cli.load;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.Failure;
import dev.winnow.cli.files.Content;
import dev.winnow.cli.files.Settings;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Loads files into their tables through one connection. It prints nothing. */
public final class FileLoad {
  private final List<Input> inputs;
  private final Settings settings;

  public FileLoad(List<Input> inputs, FileFormat format) {
    if (inputs.stream().filter(input -> input.file().toString().equals("-")).count() > 1) {
      throw Failure.wrongUse("Standard input can fill only one table. Name files for the others.");
    }
    this.inputs = List.copyOf(inputs);
    this.settings = format.settings();
  }

  /**
   * Loads to the end, or to the stop. After a failure the open transaction is rolled back.
   *
   * @param cancelled is asked between batches
   * @throws CancellationException once it says so
   */
  public Result run(Opener opener, Finisher finisher, BooleanSupplier cancelled)
      throws IOException, SQLException {
    return run(opener, finisher, cancelled, Watcher.NONE, null);
  }

  /** The same for the command, which watches, and may only rehearse. */
  Result run(
      Opener opener,
      Finisher finisher,
      BooleanSupplier cancelled,
      Watcher watcher,
      @Nullable DryRun dryRun)
      throws IOException, SQLException {
    List<Content> contents = new ArrayList<>();
    try {
      for (Input input : inputs) {
        contents.add(new Content(input.file()));
      }
      LoadOptions options = new LoadOptions(dryRun != null);
      try (WinnowConnection connection = opener.open(options::adjust)) {
        return new Attempt(connection, options, watcher, dryRun)
            .run(inputs, contents, settings, finisher, cancelled);
      }
    } finally {
      for (Content content : contents) {
        content.close();
      }
    }
  }
}
