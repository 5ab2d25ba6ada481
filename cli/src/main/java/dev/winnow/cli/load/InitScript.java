package dev.winnow.cli.load;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.JdbcCatalog;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** An SQL file that runs before a load, through the vendor's driver alone. */
final class InitScript {
  private final Path path;
  private final String text;

  InitScript(Path path) throws IOException {
    this.path = path;
    try {
      this.text = Files.readString(path).replaceFirst("^\\uFEFF", "");
    } catch (CharacterCodingException notUtf8) {
      throw Failure.fatal(path + " is not UTF-8. Save it so.");
    }
  }

  void run(Connection connection) throws SQLException, DatabaseError {
    run(connection, false);
  }

  /** Runs it in the open transaction, unless a rollback would not take all of it back. */
  void runRevocably(Connection connection) throws SQLException, DatabaseError {
    run(connection, true);
  }

  private void run(Connection connection, boolean revocably) throws SQLException, DatabaseError {
    Dialect dialect = DatabaseOptions.dialect(connection);
    Syntax syntax = dialect.syntax(new JdbcCatalog(connection));
    List<String> statements = Recogniser.split(text, syntax);
    if (revocably && statements.stream().anyMatch(sql -> commits(sql, dialect, syntax))) {
      throw Failure.wrongUse(
          "This database could not take "
              + path
              + " back, and --dry-run stores nothing. Create the tables first, or try the load without --url.");
    }
    int from = 0;
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        int start = text.indexOf(sql, from);
        from = start + sql.length();
        try {
          statement.execute(sql);
        } catch (SQLException failure) {
          throw Failure.fatal(
              "%s, line %d: %s\nNo file was loaded. If the tables exist already, leave --init out."
                  .formatted(
                      path,
                      text.substring(0, start + 1).lines().count(),
                      String.valueOf(failure.getMessage())
                          .lines()
                          .findFirst()
                          .orElse("")
                          .replace("; SQL statement:", "")));
        }
      }
    }
  }

  private static boolean commits(String sql, Dialect dialect, Syntax syntax) {
    Recognised what = Recogniser.recognise(sql, syntax, false);
    return what instanceof Recognised.Control
        || (what instanceof Recognised.PassThrough other
            && other.openings().stream().anyMatch(dialect::commitsImplicitly));
  }
}
