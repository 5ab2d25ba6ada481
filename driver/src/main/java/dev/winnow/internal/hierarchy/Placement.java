package dev.winnow.internal.hierarchy;

import org.jspecify.annotations.Nullable;

/**
 * Where a row goes.
 *
 * @param hierarchy the one that it joins; null if it opens its own
 * @param stray whether it has no open owner, and is only counted with that hierarchy
 */
public record Placement(@Nullable Hierarchy hierarchy, boolean stray) {
  public static final Placement ROOT = new Placement(null, false);
}
