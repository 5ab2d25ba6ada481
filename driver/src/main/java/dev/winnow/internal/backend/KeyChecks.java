package dev.winnow.internal.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the database checks one table's keys, where that can differ from what a query would find.
 *
 * @param constraints those that {@code SET CONSTRAINTS} can name, on a database that has it
 * @param filtered whether this user's queries see other rows of the table than constraints do
 * @param triggersAtCommit whether a commit may run a user's triggers, on any table
 */
public record KeyChecks(List<Constraint> constraints, boolean filtered, boolean triggersAtCommit) {
  public static final KeyChecks NONE = new KeyChecks(List.of(), false, false);

  /**
   * A foreign key, or else a unique or exclusion constraint.
   *
   * @param deferred whether it is checked at commit unless the transaction says otherwise
   * @param plain whether it compares keys for equality, and passes one that holds a NULL
   */
  public record Constraint(
      TableId table,
      String name,
      List<String> columns,
      boolean foreign,
      boolean deferrable,
      boolean deferred,
      boolean plain) {}

  public @Nullable Constraint named(String name) {
    return constraints.stream().filter(each -> each.name().equals(name)).findFirst().orElse(null);
  }
}
