package dev.winnow.internal.wrapper;

import dev.winnow.internal.sql.AppendedTable;
import dev.winnow.internal.sql.ClearedTables;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import java.util.List;

/** One statement of a user's script, and what it would do to the transaction. */
public final class ScriptStatement {
  private final String sql;
  private final Syntax syntax;

  ScriptStatement(String sql, Syntax syntax) {
    this.sql = sql;
    this.syntax = syntax;
  }

  public String sql() {
    return sql;
  }

  /** Whether it is BEGIN, COMMIT, ROLLBACK or the like, other than for a savepoint. */
  public boolean beginsOrEndsTransaction() {
    return meaning() instanceof Recognised.Control control && control.savepoint() == null;
  }

  /** Whether the rows that it returns, if any, are rows that it has changed. */
  public boolean writes() {
    return !(meaning() instanceof Recognised.PassThrough other)
        || other.effect() == Recognised.Effect.WRITE;
  }

  /** A table, by its name's parts in upper case. See {@link ClearedTables.Target}. */
  public record ClearedTable(List<String> table, boolean cascades) {}

  /** The tables that it is sure to delete from, empty, drop or make anew. */
  public List<ClearedTable> clearedTables() {
    return ClearedTables.of(sql, syntax).stream()
        .map(target -> new ClearedTable(target.name(), target.cascades()))
        .toList();
  }

  /** The table that would get its rows twice if it ran again. See {@link AppendedTable#of}. */
  public List<Identifier> appendedTable(boolean statedRows) {
    return AppendedTable.of(sql, syntax, statedRows);
  }

  private Recognised meaning() {
    return Recogniser.recognise(sql, syntax, false);
  }
}
