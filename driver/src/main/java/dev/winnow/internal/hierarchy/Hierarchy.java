package dev.winnow.internal.hierarchy;

/**
 * A root row and all that belongs to it.
 *
 * @param number its place in the order in which the roots arrived
 */
public record Hierarchy(long number, HierarchyGroup group, RootName name)
    implements HierarchyLabel {
  @Override
  public String text() {
    return name.text();
  }
}
