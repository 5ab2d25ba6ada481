package dev.winnow.fuzz;

import java.nio.charset.StandardCharsets;

/** Fails on an input that no seed holds, to prove that a finding fails the build. */
public final class PlantedBugTarget {
  private PlantedBugTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    if (new String(input, StandardCharsets.UTF_8).startsWith("planted")) {
      throw new IllegalStateException("the planted bug");
    }
  }
}
