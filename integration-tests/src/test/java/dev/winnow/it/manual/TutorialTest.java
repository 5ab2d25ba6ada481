package dev.winnow.it.manual;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the tutorial word for word. {@code -Dwinnow.launcher=PATH} names the {@code winnow} of a
 * clone, or the {@code bin/winnow} of an unpacked archive, to use in place of this build.
 */
class TutorialTest {
  static final String PAGE = "docs/tutorial.md";

  @Test
  void eachCommandPrintsWhatThePageShows(@TempDir Path scratch) throws Exception {
    String named = System.getProperty("winnow.launcher", "");
    Path launcher = named.isEmpty() ? Shell.launcherIn(scratch.resolve("home")) : Path.of(named);
    Path folder = launcher.toAbsolutePath().getParent();

    new Shell(folder.endsWith("bin") ? folder.getParent() : folder, scratch, Map.of())
        .run(Page.of(PAGE).blocks());
  }
}
