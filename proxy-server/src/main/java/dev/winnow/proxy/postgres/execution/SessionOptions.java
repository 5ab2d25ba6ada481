package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.options.Options;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.postgres.statement.OptionStatements;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that one client has set, and what RESET brings back. */
public final class SessionOptions {
  private final ClientLoad clientLoad;
  private final Map<String, @Nullable String> atStart = new LinkedHashMap<>();
  private final Set<String> changed = new HashSet<>();

  public SessionOptions(ClientLoad clientLoad) {
    this.clientLoad = clientLoad;
  }

  /** Takes Winnow's among the settings of the start-up packet. */
  public void start(Map<String, String> settings) throws DatabaseError {
    settings.forEach(
        (name, value) -> {
          if (OptionStatements.isOption(name)) {
            atStart.put(Options.spelling(name.substring(OptionStatements.PREFIX.length())), value);
          }
        });

    clientLoad.setOptions(atStart);
    clientLoad.start();
  }

  void set(String name, @Nullable String value) throws DatabaseError {
    String spelling = Options.spelling(name);
    clientLoad.setOptions(value == null ? reset(Set.of(spelling)) : Map.of(spelling, value));
    changed.add(spelling);
  }

  void resetAll() throws DatabaseError {
    if (!changed.isEmpty()) {
      clientLoad.setOptions(reset(changed));
      changed.clear();
    }
  }

  /** Empty for an option that has no value. */
  String show(String name) throws DatabaseError {
    String value = clientLoad.option(name);
    if (value == null) {
      clientLoad.checkSettable(name);
    }
    return value == null ? "" : value;
  }

  private Map<String, @Nullable String> reset(Set<String> names) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    names.stream()
        .filter(name -> !atStart.containsKey(name))
        .forEach(name -> values.put(name, null));
    // The two spellings of the limit replace each other, so resetting either brings back both.
    atStart.forEach(
        (name, value) -> {
          if (names.stream().anyMatch(reset -> ClientLoad.sameOption(reset, name))) {
            values.put(name, value);
          }
        });
    return values;
  }
}
