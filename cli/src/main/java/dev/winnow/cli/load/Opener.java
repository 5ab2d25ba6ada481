package dev.winnow.cli.load;

import dev.winnow.WinnowConnection;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Consumer;

/** Opens the one connection of a load, which closes it. */
@FunctionalInterface
public interface Opener {
  /**
   * Connects through Winnow.
   *
   * @param adjust must be given the driver's options, by their usual spelling, and changes them
   */
  WinnowConnection open(Consumer<Map<String, String>> adjust) throws SQLException;
}
