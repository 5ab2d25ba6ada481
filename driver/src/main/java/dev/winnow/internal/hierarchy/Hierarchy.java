package dev.winnow.internal.hierarchy;

import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.TableRow;
import java.util.Objects;

/** A root row and all that belongs to it. Kept small: a million may be open together. */
public final class Hierarchy implements HierarchyLabel {
  private record Position(long value) {}

  private final long number;
  private final HierarchyGroup group;
  private final Object name;
  private int rows;

  Hierarchy(long number, HierarchyGroup group, TableRow root) {
    this.number = number;
    this.group = group;
    KeySpace naming = group.table().namingKey();
    Object key = naming == null ? null : root.key(naming);
    this.name = key == null ? new Position(root.position()) : key;
  }

  /** Its place in the order in which the roots arrived. */
  public long number() {
    return number;
  }

  public HierarchyGroup group() {
    return group;
  }

  /** How many rows have been counted with it, accepted or not. */
  public int rows() {
    return rows;
  }

  void addRow() {
    rows++;
  }

  @Override
  public String text() {
    KeySpace naming = group.table().namingKey();
    String key =
        name instanceof Position position
            ? "row " + position.value()
            : Objects.requireNonNull(naming).describe(name);
    return group.table().id().name() + "(" + key + ")";
  }
}
