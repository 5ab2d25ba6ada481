package dev.winnow.cli.load;

import dev.winnow.cli.command.Failure;
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.ScriptStatement;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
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

  /**
   * Runs it.
   *
   * @param revocably true to refuse a script that a rollback would not take back whole
   */
  void run(DirectConnection connection, boolean revocably) throws SQLException {
    List<ScriptStatement> statements = connection.split(text);
    if (revocably && !statements.stream().allMatch(ScriptStatement::revocable)) {
      throw Failure.wrongUse(
          "This database could not take %s back, and --dry-run stores nothing. Create the tables first, or try the load without --url."
              .formatted(path));
    }
    int from = 0;
    try (Statement statement = connection.jdbc().createStatement()) {
      for (ScriptStatement each : statements) {
        String sql = each.sql();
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
                      Failure.firstLine(failure).replace("; SQL statement:", "")));
        }
      }
    }
  }
}
