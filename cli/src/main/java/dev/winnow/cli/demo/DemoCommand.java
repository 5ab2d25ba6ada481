package dev.winnow.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.cli.command.Terminal;
import dev.winnow.proxy.postgres.demo.DemoTables;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * Runs {@link ClaimsLoad} through the driver, and shows what the database and the rejects then
 * hold.
 */
@Command(
    name = "demo",
    description =
        "Loads three dirty claims into an embedded H2 database, and shows what became of each.",
    footer = "  winnow demo")
public final class DemoCommand implements Callable<Integer> {
  private static final String DATABASE = "h2:mem:claims;DATABASE_TO_LOWER=TRUE";
  private static final String OPTIONS = ";stopOnErrors=5;onStop=commit";

  @Spec private @Nullable CommandSpec spec;

  @Override
  public Integer call() throws SQLException, IOException {
    PrintWriter out = Terminal.of(spec).out();
    Path rejectFile = Files.createTempFile("winnow-demo-", ".jsonl");
    out.println("Loading three claims of ten lines each through");
    out.println("  jdbc:winnow:" + DATABASE + OPTIONS);
    out.println("Two lines of claim 1 and four of claim 2 name a product that does not exist.");
    try (Connection plain = DriverManager.getConnection("jdbc:" + DATABASE)) {
      DemoTables.create(plain);
      Report report = load(rejectFile, out);
      List<JsonNode> rejects =
          new ObjectMapper()
              .readerFor(JsonNode.class)
              .<JsonNode>readValues(rejectFile.toFile())
              .readAll();
      showClaims(plain, rejects, out);
      showRejects(rejects, out);
      out.printf(
          "%nTotals%n  %d rows received: %d written, %d rejected, %d rolled back%n  %d rows in the database%n",
          report.received(),
          report.written(),
          report.rejected(),
          report.rolledBack(),
          count(plain, "claims WHERE id > ?", 0) + count(plain, "claim_lines WHERE id > ?", 0));
    }
    out.flush();
    return 0;
  }

  private static Report load(Path rejectFile, PrintWriter out) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("rejectFile", rejectFile.toString());
    try (Connection connection =
        DriverManager.getConnection("jdbc:winnow:" + DATABASE + OPTIONS, properties)) {
      try {
        ClaimsLoad.run(connection);
      } catch (SQLException failure) {
        if (!"WN001".equals(failure.getSQLState())) {
          throw failure;
        }
        out.printf(
            "%nThe program got SQLState WN001%n%s",
            String.valueOf(failure.getMessage()).replace(". ", ".\n").indent(2));
      }
      return connection.unwrap(WinnowConnection.class).report();
    }
  }

  private static void showClaims(Connection plain, List<JsonNode> rejects, PrintWriter out)
      throws SQLException {
    out.printf("%nClaims, read back from the database%n");
    for (int claim = 1; claim <= ClaimsLoad.CLAIMS; claim++) {
      String hierarchy = "claims(id=" + claim + ")";
      boolean recorded =
          rejects.stream().anyMatch(reject -> reject.path("hierarchy").asText().equals(hierarchy));
      String fate =
          count(plain, "claims WHERE id = ?", claim) > 0
              ? "stored"
              : recorded ? "rolled back" : "not reached";
      out.printf(
          "  claim %d  %-11s  %d of %d lines%n",
          claim, fate, count(plain, "claim_lines WHERE claim_id = ?", claim), ClaimsLoad.LINES);
    }
  }

  private static void showRejects(List<JsonNode> rejects, PrintWriter out) {
    out.printf("%nRejects, read back from the file%n");
    for (JsonNode reject : rejects) {
      out.printf(
          "  %-11s  %-11s  id %-3s  %s%n",
          reject.path("kind").asText(),
          reject.path("table").asText(),
          reject.at("/row/id"),
          reject.at("/error_descriptions/0").asText());
    }
  }

  private static int count(Connection plain, String rows, int parameter) throws SQLException {
    try (PreparedStatement query = plain.prepareStatement("SELECT COUNT(*) FROM " + rows)) {
      query.setInt(1, parameter);
      try (ResultSet result = query.executeQuery()) {
        result.next();
        return result.getInt(1);
      }
    }
  }
}
