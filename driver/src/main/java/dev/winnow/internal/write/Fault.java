package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.UniqueKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a row.
 *
 * @param constraint the violated constraint; empty if there is none, or it has no name
 * @param repeats for a duplicate, the key in which a stored row was found to equal this one
 */
public record Fault(
    ErrorCode code,
    List<String> columns,
    String description,
    String constraint,
    @Nullable KeySpace repeats) {

  public static Fault of(ErrorCode code, Column column, String description) {
    return new Fault(code, List.of(column.name()), description, "", null);
  }

  public static Fault duplicate(UniqueKey key, Object value) {
    KeySpace space = key.space();
    String description =
        "a row in " + space.table().name() + " already has " + space.describe(value);
    return new Fault(ErrorCode.DUPLICATE_KEY, space.names(), description, key.constraint(), space);
  }

  public static Fault missingParent(Link link, Object key) {
    String description =
        "no row in " + link.parent().table().name() + " has " + link.parent().describe(key);
    return new Fault(
        ErrorCode.MISSING_PARENT, link.child().names(), description, link.constraint(), null);
  }

  static Fault failedCheck(String check, List<String> columns) {
    return new Fault(ErrorCode.CHECK_FAILED, columns, "the row fails check " + check, check, null);
  }

  public static Fault rejectedParent(Link link, Object key) {
    String description =
        "the row for "
            + link.parent().table().name()
            + " with "
            + link.parent().describe(key)
            + " was rejected";
    return new Fault(
        ErrorCode.PARENT_REJECTED, link.child().names(), description, link.constraint(), null);
  }
}
