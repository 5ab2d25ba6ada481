package dev.winnow.it.proxy.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/**
 * The sessions that one way of inserting must get through, on tables of its own, and their checks.
 */
final class ScenarioSuite {
  private static final int MISSING_PRODUCT = 999;

  private final String way;
  private final TestDatabase plain;
  private final ProxiedDatabase proxied;
  private final boolean postgres;
  private final String samples;
  private final String claims;
  private final String lines;

  /** Makes its tables. The proxied database must have {@code products}. */
  ScenarioSuite(String way, TestDatabase plain, ProxiedDatabase proxied) {
    this.way = way;
    this.plain = plain;
    this.proxied = proxied;
    postgres = plain.kind() == Database.POSTGRESQL;
    samples = way + "_samples";
    claims = way + "_claims";
    lines = way + "_lines";
    plain.execute(Samples.createTable(samples, plain.kind()));
    proxied
        .db()
        .execute(
            Samples.createTable(samples, plain.kind()),
            "CREATE TABLE " + claims + " (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL)",
            ("CREATE TABLE %s (id INT PRIMARY KEY, claim_id INT NOT NULL, product_id INT NOT NULL, FOREIGN KEY"
                    + " (claim_id) REFERENCES %s (id), FOREIGN KEY (product_id) REFERENCES products (id))")
                .formatted(lines, claims));
  }

  List<Scenario> sessions() {
    List<List<Object>> withRepeat = new ArrayList<>(Samples.from(21));
    withRepeat.add(2, Samples.from(21).get(0));
    return List.of(
        Scenario.of(way + " direct", way, plain, plain.login().port(), clean()),
        throughProxy("clean", clean()),
        throughProxy("repeat", List.of(Step.insert(samples, Samples.COLUMNS, withRepeat))),
        throughProxy("five", workedExample(10, 3)),
        throughProxy("six", workedExample(0, 4)));
  }

  private Scenario throughProxy(String name, List<Step> steps) {
    return Scenario.of(way + " " + name, way, proxied.db(), proxied.port(), steps);
  }

  private List<Step> clean() {
    return List.of(
        Step.BEGIN,
        Step.insert(samples, Samples.COLUMNS, Samples.from(1)),
        Step.query(postgres ? "SELECT lastval()" : "SELECT LAST_INSERT_ID()"),
        Step.COMMIT,
        Step.BEGIN,
        Step.insert(samples, Samples.COLUMNS, Samples.from(11)),
        Step.query(
            postgres
                ? "INSERT INTO " + samples + " (code) VALUES (18), (19) RETURNING id, code"
                : "SHOW WARNINGS"),
        Step.ROLLBACK,
        Step.query("SELECT * FROM " + samples + " ORDER BY id"),
        Step.insert(samples, List.of("code", "unknown_column"), List.of(Samples.row(5, 5))));
  }

  /** Three claims of ten lines. The first has two orphans, and the second as many as asked. */
  private List<Step> workedExample(int claimsBefore, int orphansInSecond) {
    List<Step> steps = new ArrayList<>();
    steps.add(Step.run(postgres ? "SET winnow.stopOnErrors = 5" : "SET @winnow_stopOnErrors = 5"));
    steps.add(Step.BEGIN);
    int claim = claimsBefore;
    for (int orphans : List.of(2, orphansInSecond, 0)) {
      claim++;
      List<List<Object>> rows = new ArrayList<>();
      for (int line = 1; line <= 10; line++) {
        rows.add(Samples.row(claim * 100 + line, claim, line > 10 - orphans ? MISSING_PRODUCT : 1));
      }
      steps.add(
          Step.insert(
              claims, List.of("id", "name"), List.of(Samples.row(claim, "claim " + claim))));
      steps.add(Step.insert(lines, List.of("id", "claim_id", "product_id"), rows));
      if (!postgres) {
        steps.add(Step.query("SHOW WARNINGS"));
      }
    }
    steps.add(Step.COMMIT);
    return steps;
  }

  Stream<Executable> checks(Map<String, List<String>> printed, boolean jdbc) {
    List<String> direct = printed.get(way + " direct");
    boolean counts = direct.contains("written 4");
    boolean states = direct.stream().anyMatch(line -> line.matches("error.*(42S22|42703).*"));
    return Stream.of(
        () -> cleanRowsAreAsWithoutTheProxy(direct, printed.get(way + " clean")),
        () -> aRepeatIsRecordedWhole(printed.get(way + " repeat")),
        () -> aRepeatIsAnswered(printed.get(way + " repeat"), counts, jdbc),
        () -> fiveErrorsPass(printed.get(way + " five"), counts),
        () -> theSixthErrorStops(printed.get(way + " six"), states));
  }

  private void cleanRowsAreAsWithoutTheProxy(List<String> direct, List<String> clean)
      throws SQLException {
    assertThat(errors(direct))
        .as("%s direct", way)
        .singleElement()
        .asString()
        .contains("unknown_column");
    assertThat(Samples.stored(plain, samples, 1)).as("%s direct", way).isEqualTo(Samples.from(1));
    assertThat(clean).as("%s clean", way).containsExactlyElementsOf(direct);
    assertThat(Samples.stored(proxied.db(), samples, 1))
        .as("%s clean", way)
        .isEqualTo(Samples.from(1));
    assertThat(Samples.stored(proxied.db(), samples, 11)).as("%s rolled back", way).isEmpty();
  }

  /** Where an insert generates keys, MySQL's clients find them by its count of rows. */
  private void aRepeatIsAnswered(List<String> printed, boolean counts, boolean jdbc) {
    String title = way + " repeat";
    String count = postgres || way.equals("load_data") ? "written 4" : "written 5";
    assertThat(printed.contains(count)).as("%s %s", title, printed).isEqualTo(counts);
    if (jdbc && !postgres && counts) {
      List<String> keys = new ArrayList<>(printed.subList(1, printed.size()));
      assertThat(keys).as(title).hasSize(5).doesNotHaveDuplicates();
      keys.remove(2);
      assertThat(keys)
          .as(title)
          .isEqualTo(
              proxied
                  .db()
                  .rows(
                      "SELECT CONCAT('[', id, ']') FROM "
                          + samples
                          + " WHERE code > 20 ORDER BY code"));
    }
  }

  private void aRepeatIsRecordedWhole(List<String> printed) throws SQLException {
    String title = way + " repeat";
    assertThat(errors(printed)).as(title).isEmpty();
    assertThat(Samples.stored(proxied.db(), samples, 21)).as(title).isEqualTo(Samples.from(21));
    List<JsonNode> rejects = rejects(samples).toList();
    assertThat(rejects).as(title).hasSize(1);
    assertThat(rejects.get(0).path("kind").asText()).as(title).isEqualTo("DUPLICATE_PARENT");
    JsonNode row = rejects.get(0).path("row");
    assertThat(row.path("label").asText()).as("%s %s", title, row).isEqualTo(Samples.AWKWARD_TEXT);
    assertThat(row.path("content").asText())
        .as("%s %s", title, row.path("content"))
        .isEqualTo(Base64.getEncoder().encodeToString(HexFormat.of().parseHex(Samples.ALL_BYTES)));
  }

  private void fiveErrorsPass(List<String> printed, boolean counts) {
    String title = way + " five errors";
    assertThat(errors(printed)).as(title).isEmpty();
    if (counts) {
      assertThat(printed).as(title).containsSubsequence("written 8", "written 7", "written 10");
    }
    if (!postgres) {
      assertThat(printed)
          .as(title)
          .anyMatch(line -> line.contains("Warning") && line.contains("ORPHAN"));
    }
    assertThat(linesByClaim("c.id > 10")).as(title).containsExactly("11|8", "12|7", "13|10");
    assertThat(rejectedLines("ORPHAN").filter(id -> id > 1_000))
        .as(title)
        .containsExactly(1109, 1110, 1208, 1209, 1210);
  }

  private void theSixthErrorStops(List<String> printed, boolean states) {
    String title = way + " six errors";
    assertThat(errors(printed))
        .as(title)
        .singleElement()
        .asString()
        .contains("stopOnErrors=5", claims + "(id=2)", states ? "WN001" : "");
    assertThat(linesByClaim("c.id < 10")).as(title).containsExactly("1|8");
    assertThat(rejectedLines("ORPHAN").filter(id -> id < 1_000))
        .as(title)
        .containsExactly(109, 110, 207, 208, 209, 210);
    assertThat(rejectedLines("ROLLED_BACK"))
        .as(title)
        .containsExactly(201, 202, 203, 204, 205, 206);
    assertThat(
            rejects(claims)
                .map(reject -> reject.path("kind").asText() + " " + reject.at("/row/id").asInt()))
        .as(title)
        .containsExactly("ROLLED_BACK 2");
  }

  private List<String> linesByClaim(String condition) {
    return proxied
        .db()
        .rows(
            "SELECT c.id, COUNT(l.id) FROM %s c LEFT JOIN %s l ON l.claim_id = c.id WHERE %s GROUP BY c.id ORDER BY c.id"
                .formatted(claims, lines, condition));
  }

  private Stream<Integer> rejectedLines(String kind) {
    return rejects(lines)
        .filter(reject -> reject.path("kind").asText().equals(kind))
        .map(reject -> reject.at("/row/id").asInt());
  }

  private Stream<JsonNode> rejects(String table) {
    return proxied.rejects().stream().filter(reject -> reject.path("table").asText().equals(table));
  }

  private static List<String> errors(List<String> printed) {
    return printed.stream().filter(line -> line.startsWith("error")).toList();
  }
}
