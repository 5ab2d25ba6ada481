package dev.winnow.it.frameworks;

import dev.winnow.it.frameworks.FrameworkCases.Keys;
import java.util.List;

/** One way in which a framework loads claims in a single transaction. */
record LoadMethod(String name, Keys keys, Loader loader) {
  interface Loader {
    void load(String url, List<Claim> claims) throws Exception;
  }

  @Override
  public String toString() {
    return name;
  }
}
