package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.UserFunctions;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.RemovalRisk;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.Syntax;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A statement of a script that prepares a load, and what it would do to the rows already stored.
 */
public final class SetupStatement {
  private final DirectConnection connection;
  private final String sql;
  private final Recognised meaning;
  // PostgreSQL lets no row have such a value before it is committed.
  private final boolean addsEnumValue;
  private final RemovalRisk removal;

  private SetupStatement(DirectConnection connection, String sql, Syntax syntax) {
    this.connection = connection;
    this.sql = sql;
    Cursor cursor = new Cursor(sql, syntax);
    this.addsEnumValue =
        cursor.take("ALTER", "TYPE")
            && !cursor.takeQualifiedName().isEmpty()
            && cursor.take("ADD", "VALUE");
    this.meaning = Recogniser.recognise(sql, syntax, false);
    this.removal = RemovalRisk.of(sql, syntax);
  }

  /** Cuts a script into statements, by the session's present lexical rules. */
  public static List<SetupStatement> split(String script, DirectConnection connection)
      throws SQLException {
    Syntax syntax = connection.syntax();
    return Recogniser.split(script, syntax).stream()
        .map(sql -> new SetupStatement(connection, sql, syntax))
        .toList();
  }

  public String sql() {
    return sql;
  }

  /** Whether it may commit itself and all before it, or cannot run in a transaction. */
  public boolean commits() {
    if (meaning instanceof Recognised.Control control) {
      return control.savepoint() == null;
    }
    Dialect dialect = connection.dialect();
    List<String> words = opening();
    // Where a definition commits, so may these, though the dialect is not sure of it.
    boolean mayDefine =
        removal.kind() == RemovalRisk.Kind.UNKNOWN || words.indexOf("TRUNCATE") == 0;
    return dialect.commitsImplicitly(words)
        || (mayDefine && dialect.commitsImplicitly(List.of("DROP", "TABLE")))
        || words.indexOf("VACUUM") == 0
        || words.contains("CONCURRENTLY")
        || addsEnumValue;
  }

  /** Whether it is a setting that SQLite may ignore in a transaction. */
  public boolean pragma() {
    return opening().indexOf("PRAGMA") == 0;
  }

  /** Whether it may change rows or the schema. */
  public boolean writes() {
    return meaning instanceof Recognised.PassThrough other
        ? other.may(SideEffect.WRITES)
        : !(meaning instanceof Recognised.Control);
  }

  /**
   * Whether it may delete or overwrite stored rows if it runs now. Dropping an empty table does
   * not.
   */
  public boolean removesRows() throws SQLException {
    if (removal.kind() != RemovalRisk.Kind.TABLES) {
      return removal.kind() != RemovalRisk.Kind.NONE || callsUserFunction();
    }
    for (TableFacts table : tables()) {
      try (Statement probe = connection.jdbc().createStatement()) {
        probe.setMaxRows(1);
        String query = "SELECT 1 FROM " + connection.dialect().quote(table.id());
        try (ResultSet rows = probe.executeQuery(query)) {
          if (rows.next()) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Whether it drops whole schemas. */
  public boolean dropsSchemas() {
    return removal.kind() == RemovalRisk.Kind.SCHEMAS;
  }

  /** The present tables from which it would remove rows, as far as it names them. */
  public List<TableFacts> tables() throws SQLException {
    List<TableFacts> tables = new ArrayList<>();
    try {
      for (List<Identifier> name : removal.names()) {
        TableFacts table =
            name.isEmpty() ? null : connection.dialect().describe(connection.backend(), name);
        if (table != null) {
          tables.add(table);
        }
      }
    } catch (DatabaseError failure) {
      throw Failures.of(failure);
    }
    return tables;
  }

  /** A query may do through a function all that a {@code CALL} may. */
  private boolean callsUserFunction() throws SQLException {
    try {
      return meaning instanceof Recognised.PassThrough other
          && opening().indexOf("SELECT") == 0
          && UserFunctions.among(
                  List.copyOf(other.work().calls()), connection.backend(), connection.dialect())
              != null;
    } catch (DatabaseError failure) {
      throw Failures.of(failure);
    }
  }

  private List<String> opening() {
    return meaning instanceof Recognised.PassThrough other && !other.openings().isEmpty()
        ? other.openings().get(0)
        : List.of();
  }
}
