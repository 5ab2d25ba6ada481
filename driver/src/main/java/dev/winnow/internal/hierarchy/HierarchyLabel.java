package dev.winnow.internal.hierarchy;

/** Names a hierarchy for people. It holds a key's value, so it never goes into a log. */
public interface HierarchyLabel {
  String text();
}
