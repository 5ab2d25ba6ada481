package dev.winnow.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Checkpoints as version 0.1.0 wrote them. They hold a fingerprint of each row, so a restart needs
 * the same order of rows and columns, and the same types of values. The fixture and the digests
 * must never change: they stand for users' own checkpoints.
 */
class StoredCheckpointTest extends LoadCases {
  private static final String FIXTURE = "/format-1/checkpoint/";

  /** The load of these files stopped at sale S-3, with S-1 and S-2 committed. */
  private static final List<String> FILES =
      List.of(
          "visits.csv",
          "sales.jsonl",
          "contacts.csv",
          "gauges.csv",
          "gauges.jsonl",
          "accounts-1.csv",
          "accounts-2.tsv",
          "products.csv",
          "categories.csv");

  @Test
  void aHalfFinishedLoadGoesOnWithExactlyItsRemainingRows() throws Exception {
    restoreStoppedLoad();
    List<String> finishedBefore = rowsOfFinishedTables();

    loaded(restart());

    assertThat(counts()).isEqualTo("43 read, 10 written, 1 rejected, 32 passed over");
    assertThat(rowsOfFinishedTables()).isEqualTo(finishedBefore);
    assertThat(rows("SELECT reference FROM sales ORDER BY id"))
        .containsExactly("S-1", "S-2", "S-3", "S-4");
    assertThat(
            rows(
                """
                SELECT reference, amount, note FROM sales s JOIN sale_lines l ON sale_id = s.id
                LEFT JOIN line_notes ON line_id = l.id ORDER BY 1, 2, 3"""))
        .containsExactly(
            "S-1|1.10|fragile",
            "S-1|1.10|gift",
            "S-1|1.20|null",
            "S-2|2.20|loose",
            "S-3|3.10|urgent",
            "S-4|4.10|null");
    assertThat(
            rows(
                "SELECT reference, method FROM sales JOIN sale_payments ON sale_id = id ORDER BY 1"))
        .containsExactly("S-1|card", "S-3|cash", "S-4|voucher");
    assertThat(rows("SELECT page FROM visits ORDER BY id"))
        .containsExactly("home", "home", "basket");
    assertThat(rejects()).containsExactly("SALE_LINES 3:3 MISSING_PARENT");

    loaded(restart());

    assertThat(counts()).isEqualTo("43 read, 0 written, 0 rejected, 43 passed over");
  }

  @Test
  void aChangeToACommittedRowIsRefused() throws Exception {
    restoreStoppedLoad();
    String[] arguments = restart();
    Path gauges = folder.resolve("gauges.csv");
    Files.writeString(gauges, Files.readString(gauges).replace("12.50", "12.51"));

    assertThat(load(arguments)).isEqualTo(1);

    assertThat(err).contains("Checkpoint monday does not fit this input: row 13 ");
    assertThat(rows("SELECT reference FROM sales ORDER BY id")).containsExactly("S-1", "S-2");
  }

  /** Nested rows follow their batch of parents, so the place where it ends decides their order. */
  @Test
  void batchesOfNestedRowsEndAtTheSameCount() throws Exception {
    loaded("-o", "checkpoint=a", file("p.jsonl", lines(5_002, "", id -> nested(id, ""))));

    assertThat(digestOfProgress()).isEqualTo("47b0e4dd7e27f384");
  }

  /** Rows without nested ones go in larger batches, which must not shift the later ends. */
  @ParameterizedTest
  @CsvSource({"4999, cc912062c9ed59e2", "5003, dd0b145853e0d332", "10003, c2abeaa74f7b6f21"})
  void flatRowsBeforeNestedOnesShiftNoBatch(int flat, String digest) throws Exception {
    IntFunction<String> line =
        id -> id <= flat ? "{\"id\":%d,\"name\":\"a\"}".formatted(id) : nested(id, "");

    loaded("-o", "checkpoint=a", file("p.jsonl", lines(15_010, "", line)));

    assertThat(digestOfProgress()).isEqualTo(digest);
  }

  @Test
  void batchesOfNestedRowsEndAtTheSameWeight() throws Exception {
    execute("ALTER TABLE p ADD story VARCHAR");
    String story = ",\"story\":\"" + "x".repeat(10_000) + "\"";

    loaded("-o", "checkpoint=a", file("p.jsonl", lines(450, "", id -> nested(id, story))));

    assertThat(digestOfProgress()).isEqualTo("44f99e361232b623");
  }

  @Test
  void roundsEndAtTheSameRoot() throws Exception {
    loaded(
        "-o",
        "checkpoint=a",
        file("p.csv", lines(100_002, "id,name\n", id -> id + ",a")),
        file("c.csv", "id,pid,qty\n1,100001,1\n2,100000,1\n3,,1\n4,1,1\n"));

    assertThat(digestOfProgress()).isEqualTo("efa1ec9ae3c8c994");
  }

  private void restoreStoppedLoad() throws SQLException {
    execute("DROP ALL OBJECTS; RUNSCRIPT FROM 'classpath:" + FIXTURE + "stopped.sql'");
  }

  private String[] restart() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("--json", "-o", "checkpoint=monday"));
    for (String name : FILES) {
      try (InputStream content = StoredCheckpointTest.class.getResourceAsStream(FIXTURE + name)) {
        arguments.add(file(name, new String(content.readAllBytes(), UTF_8)));
      }
    }
    return arguments.toArray(String[]::new);
  }

  private String counts() throws IOException {
    JsonNode summary = new ObjectMapper().readTree(out);
    return "%s read, %s written, %s rejected, %s passed over"
        .formatted(
            summary.get("read"),
            summary.get("written"),
            summary.get("rejected"),
            summary.get("passed_over"));
  }

  private List<String> rowsOfFinishedTables() throws SQLException {
    List<String> all = new ArrayList<>();
    for (String table : List.of("categories", "accounts", "contacts", "gauges", "products")) {
      all.addAll(rows("SELECT * FROM " + table + " ORDER BY 1"));
    }
    return all;
  }

  private static String nested(int id, String moreFields) {
    return "{\"id\":%d,\"name\":\"a\"%s,\"c\":[{\"id\":%d,\"qty\":1}]}"
        .formatted(id, moreFields, id);
  }

  private static String lines(int count, String header, IntFunction<String> line) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(line)
        .collect(Collectors.joining("\n", header, "\n"));
  }

  /** Stands in for a fixture that would be too large to keep. */
  private String digestOfProgress() throws Exception {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    try (Statement statement = database.createStatement();
        ResultSet parts =
            statement.executeQuery("SELECT entries FROM winnow_progress ORDER BY part")) {
      while (parts.next()) {
        digest.update(parts.getBytes(1));
      }
    }
    return HexFormat.of().formatHex(digest.digest(), 0, 8);
  }
}
