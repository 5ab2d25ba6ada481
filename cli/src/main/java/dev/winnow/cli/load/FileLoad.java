package dev.winnow.cli.load;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.InputBytes;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Loads files into their tables through one connection. It prints nothing. */
public final class FileLoad {
  private final List<LoadInput> inputs;
  private final FileSettings settings;

  public FileLoad(List<LoadInput> inputs, FormatOptions format) {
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
  public LoadResult run(Opener opener, Finisher finisher, BooleanSupplier cancelled)
      throws IOException, SQLException {
    return run(opener, finisher, cancelled, LoadProgress.NONE, null);
  }

  /** The same for the command, which watches, and may only rehearse. */
  LoadResult run(
      Opener opener,
      Finisher finisher,
      BooleanSupplier cancelled,
      LoadProgress progress,
      @Nullable DryRun dryRun)
      throws IOException, SQLException {
    List<InputBytes> contents = new ArrayList<>();
    try {
      for (LoadInput input : inputs) {
        contents.add(new InputBytes(input.file()));
      }
      LoadOptions options = new LoadOptions(dryRun != null);
      try (WinnowConnection connection = opener.open(options::adjust)) {
        return new Attempt(connection, options, progress, dryRun)
            .run(inputs, contents, settings, finisher, cancelled);
      }
    } finally {
      for (InputBytes input : contents) {
        input.close();
      }
    }
  }
}
