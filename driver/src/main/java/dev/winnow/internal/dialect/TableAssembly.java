package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableFacts.Check;
import dev.winnow.internal.backend.TableFacts.ForeignKey;
import dev.winnow.internal.backend.TableFacts.UniqueKey;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.sql.Tokens;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts a table's facts in the order and the lists that {@link TableFacts} promises. */
public final class TableAssembly {
  private TableAssembly() {}

  /**
   * Assembles the facts.
   *
   * @param foreignKeys each once; those that do not touch the table are left out
   */
  public static TableFacts of(
      TableId id,
      List<Column> columns,
      List<UniqueKey> uniqueKeys,
      List<ForeignKey> foreignKeys,
      List<Check> checks,
      @Nullable String engineWithoutRollback) {
    return new TableFacts(
        id,
        List.copyOf(columns),
        uniqueKeys.stream().sorted(Comparator.comparing(key -> !key.primary())).toList(),
        foreignKeys.stream().filter(key -> key.child().equals(id)).toList(),
        foreignKeys.stream().filter(key -> key.parent().equals(id)).toList(),
        List.copyOf(checks),
        engineWithoutRollback);
  }

  /** The check whose expression stands in the brackets that open at an index. */
  public static Check check(String name, Tokens tokens, int open, List<Column> columns) {
    Set<String> read = new HashSet<>();
    for (int i = open + 1; i < tokens.closing(open); i++) {
      if (tokens.isName(i) && !tokens.has(i + 1, "(") && !tokens.has(i + 1, ".")) {
        read.add(QuotedNames.asciiLowerCase(tokens.unquoted(i)));
      }
    }
    return new Check(
        name,
        columns.stream()
            .map(Column::name)
            .filter(column -> read.contains(QuotedNames.asciiLowerCase(column)))
            .toList());
  }
}
