package dev.winnow.it.model.program;

import dev.winnow.it.model.program.Step.OpenScope;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Winnow's options, and what the contract makes of them. */
record LoadOptions(Map<String, String> values) {
  static LoadOptions of(String name, Object value) {
    return new LoadOptions(Map.of(name, value.toString()));
  }

  /** The scope may be null. */
  LoadOptions under(OpenScope scope) {
    Map<String, String> merged = new HashMap<>(values);
    if (scope != null) {
      merged.put(scope.option(), scope.value());
    }
    return new LoadOptions(merged);
  }

  boolean limitNamed() {
    return values.containsKey("stopOnErrors");
  }

  /** 0 for none. */
  int limit() {
    return Integer.parseInt(values.getOrDefault("stopOnErrors", "0"));
  }

  boolean declared() {
    return limitNamed() || keepsFirstRow() || values.containsValue("all");
  }

  boolean keepsFirstRow() {
    return values.containsValue("firstRow");
  }

  boolean strict() {
    return values.containsValue("none");
  }

  @Override
  public String toString() {
    return values.entrySet().stream().map(Object::toString).collect(Collectors.joining("&"));
  }
}
