package dev.winnow.cli.load;

import dev.winnow.internal.options.Options;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The driver's options as a file load needs them. */
final class LoadOptions {
  private final boolean dryRun;
  private final Map<String, String> adjusted = new HashMap<>();

  LoadOptions(boolean dryRun) {
    this.dryRun = dryRun;
  }

  void adjust(Map<String, String> options) {
    // The load says itself when hierarchies are complete.
    options.put("hierarchyEnd", "commit");
    options.remove("warnings");
    // With leave, closing the connection would drop the transaction just as rollback does.
    boolean keeps = options.getOrDefault("onStop", "commit").equalsIgnoreCase("commit");
    options.put("onStop", !keeps ? "rollback" : dryRun ? "leave" : "commit");
    if (dryRun) {
      options.keySet().removeAll(List.of("checkpoint", "run", "rejectTable"));
    }
    adjusted.putAll(options);
  }

  Options parsed() throws SQLException {
    return Options.of(adjusted);
  }

  /** Null if rejects are not to be stored. */
  @Nullable String rejectsIn() throws SQLException {
    if (dryRun && !adjusted.containsKey("rejectFile")) {
      return null;
    }
    Options options = parsed();
    return options.rejectTable() == null
        ? String.valueOf(options.rejectFile())
        : "table " + options.rejectTable();
  }
}
