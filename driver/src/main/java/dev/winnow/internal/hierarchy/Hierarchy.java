package dev.winnow.internal.hierarchy;

import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.TableRow;
import java.util.Objects;

/** A root row and all that belongs to it. Kept small: a million may be open together. */
public final class Hierarchy implements Label {
  private record Position(long value) {}

  private final long number;
  private final Round round;
  private final Object name;
  private int rows;

  Hierarchy(long number, Round round, TableRow root) {
    this.number = number;
    this.round = round;
    KeySpace naming = round.table().namingKey();
    Object key = naming == null ? null : root.key(naming);
    this.name = key == null ? new Position(root.position()) : key;
  }

  /** Its place in the order in which the roots arrived. */
  public long number() {
    return number;
  }

  public Round round() {
    return round;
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
    KeySpace naming = round.table().namingKey();
    String key =
        name instanceof Position position
            ? "row " + position.value()
            : Objects.requireNonNull(naming).describe(name);
    return round.table().id().name() + "(" + key + ")";
  }
}
