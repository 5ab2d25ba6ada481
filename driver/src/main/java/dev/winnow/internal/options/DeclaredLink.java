package dev.winnow.internal.options;

import dev.winnow.internal.sql.Identifier;
import java.util.List;

/**
 * One link of the {@code hierarchy} option. The two column lists are equally long.
 *
 * @param child the child table's name, qualifiers first
 * @param parent the parent table's name, qualifiers first
 */
public record DeclaredLink(
    List<Identifier> child,
    List<Identifier> childColumns,
    List<Identifier> parent,
    List<Identifier> parentColumns) {

  public DeclaredLink {
    child = List.copyOf(child);
    childColumns = List.copyOf(childColumns);
    parent = List.copyOf(parent);
    parentColumns = List.copyOf(parentColumns);
  }
}
