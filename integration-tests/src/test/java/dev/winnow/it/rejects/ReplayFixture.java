package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Short ways to mend and replay a test's rejects. */
abstract class ReplayFixture extends Cases {
  static final String CLAIMS =
      "claims (id AUTO_ID, name VARCHAR(9) NOT NULL CHECK (name <> 'bad'))";
  static final String LINES =
      "claim_lines (claim_id INT, note VARCHAR(9) CHECK (note <> 'wrong'), FOREIGN KEY (claim_id) REFERENCES claims (id))";

  ReplayFixture(Setup setup) {
    super(setup);
  }

  /** Replays the test's reject file, and expects exit code 0. */
  Run replay(String... more) {
    return replay(rejectFile, more).done();
  }

  Run replay(Path file, String... more) {
    return rejects(
        "replay",
        Stream.concat(Stream.of(file.toString()), Stream.of(more)).toArray(String[]::new));
  }

  Run rejects(String command, String... more) {
    return Run.of(
        Stream.concat(
                Stream.of("rejects", command, "--url", db.url(withVendorOptions(""))),
                Stream.of(more))
            .toList());
  }

  /** The file that the replay with this number left. */
  Path left(int number) {
    return rejectFile.resolveSibling("rejects.replay-" + number + ".jsonl");
  }

  static void edit(Path file, String regex, String replacement) throws IOException {
    String text = Files.readString(file);
    assertThat(text).containsPattern("(?i)" + regex);
    Files.writeString(file, text.replaceAll("(?i)" + regex, replacement));
  }

  static List<String> kindsIn(Path file) {
    return read(file).stream().map(record -> record.get("kind").asText()).toList();
  }

  /** Sends a claim, and lines that point to the key which it is given. */
  static long claim(Connection connection, String name, String... notes) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO claims (name) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
      insert.setString(1, name);
      insert.executeUpdate();
      long key = numbers(insert.getGeneratedKeys()).get(0);
      for (String note : notes) {
        insert(connection, "claim_lines", key, note);
      }
      return key;
    }
  }

  /** Each stored line with its claim's name. */
  List<String> lines() {
    return db.rows(
        "SELECT name, note FROM claim_lines LEFT JOIN claims ON id = claim_id ORDER BY note");
  }

  static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }
}
