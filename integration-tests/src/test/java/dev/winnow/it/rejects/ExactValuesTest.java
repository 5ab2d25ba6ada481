package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * {@code winnow load} stores a value whole or not at all. Each case is a type, a text that fits it,
 * and texts that the database would change without an error.
 */
class ExactValuesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = "POSTGRESQL")
  void postgresTypesAtAnyDepth(Database kind) throws IOException {
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE DOMAIN price AS money",
          "CREATE DOMAIN tenth AS numeric(4, 1)",
          "CREATE DOMAIN pauses AS interval(0)[]",
          "CREATE TYPE tenths AS RANGE (subtype = tenth)",
          "CREATE TYPE visit AS (note text, at time(0), costs tenth[])");
      check(
          db,
          """
          interval(0) | 1.5 minutes | 1.5 seconds | PT0.5S
          time(0)[] | {10:00:01.000,NULL} | {10:00:00,10:00:00.6} | {10:00+02}
          timetz(1) | 10:00:00.5+02 | 10:00:00.55+02
          timestamp(0)[] | {{"2024-01-02 10:00:00Z"},{infinity}} | {"2024-01-02 10:00:00.5"}
          timestamptz[] | {"2024-01-02 10:00:00.123456+02"} | {2024-01-02T10:00:00.1234567Z}
          date[] | {2024-01-02,"2024-01-03 00:00"} | {"2024-01-02 10:00"} | {01/02/2024}
          daterange | [2024-01-02,) | [2024-01-02,2024-01-05 10:00)
          tsrange | empty | ["2024-01-02 10:00+02",)
          tsmultirange | {[2024-01-02,2024-01-03)} | {[2024-01-02,2024-01-03 10:00:00.1234567)}
          numeric(4, -1) | 120 | 125
          numeric(4, -1)[] | [1:2]={10,20} | {10,25}
          tenth[] | {1.50,NaN} | {1.5,1.26}
          tenths | [1.5,2) | [1.5,2.25)
          price | $1.25 | 1.255
          money[] | {1.25,"$1,000.00"} | {1.255}
          pauses | {"1 day",00:00:01} | {"1 day",00:00:01.5}
          visit | ("1.25, ""a"" 10:00:00.5",10:00:00,) | (a,10:00:00.5,) | (a,,"{1,1.25}")
          varchar(3)[] | { abc , "ab " } | {"abc "}
          "char" | a | ab
          name | %s | %s
          """
              .formatted("n".repeat(63), "n".repeat(64)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = "POSTGRESQL")
  void anIntervalIsStoredExactlyIfTheServerWouldKeepIt(Database kind) throws IOException {
    List<String> texts =
        List.of(
            ("2 years|1.5 years|24 mons|1-6|2-0|1.5 months|3 weeks|1.5 weeks|1.5 days|1 day 00:00|48 hours"
                    + "|1 12:30|90 min|1.5 h|0.01 minutes|1:02:03|1:02:00.00|2:03.25|1500 ms|2000 milliseconds"
                    + "|10000 us|@ 3 days 2.5 secs ago|P1Y6M|P2Y|PT6M|P1DT1.25S|P0001-00-03T04:00:00|1 decade"
                    + "|-1 days +02:03:04.5|0 seconds")
                .split("\\|"));
    List<String> types =
        List.of(
            "year",
            "month",
            "day",
            "hour",
            "day to minute",
            "second(0)",
            "day to second(1)",
            "(2)",
            "");
    try (TestDatabase db = kind.create()) {
      List<Case> cases = new ArrayList<>();
      for (String type : types) {
        for (String text : texts) {
          String whole = "'" + text + "'::interval";
          String kept = "SELECT %1$s::interval %2$s = %1$s".formatted(whole, type);
          cases.add(new Case("interval " + type, text, db.rows(kept).equals(List.of("t"))));
        }
      }
      cases.add(new Case("interval ", "0.0000001 seconds", false));
      cases.add(new Case("interval ", "1.01 years", false));
      cases.add(new Case("interval day", "3", true));
      cases.add(new Case("interval day", "3.5", false));
      check(db, cases);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "HSQLDB"})
  void theStandardsTypes(Database kind) throws IOException {
    String ofH2 =
        """
        INTERVAL DAY | 2 | INTERVAL '36' HOUR
        DECFLOAT(3) | 1230 | 1.234
        VARCHAR(9) ARRAY |  | [a, b]
        """;
    try (TestDatabase db = kind.create()) {
      check(
          db,
          """
          INTERVAL SECOND(2, 0) | 2 | 1.5
          INTERVAL SECOND | 1.123456 | 1.1234567
          INTERVAL DAY TO SECOND(1) | 1 02:03:04.5 | 1 02:03:04.56
          INTERVAL YEAR TO MONTH | 1-6
          TIME(0) | 10:00:01 | 10:00:00.6
          TIMESTAMP(1) | 2024-01-02 10:00:00.5 | 2024-01-02 10:00:00.55
          TIMESTAMP(1) WITH TIME ZONE | 2024-01-02 10:00:00.5+01 | 2024-01-02 10:00:00.55+01
          TIME(0) WITH TIME ZONE | 10:00:00+01:00 | 10:00:00.6+01:00
          """
              + (kind == Database.H2 ? ofH2 : ""));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void spacesPastTheEndOfAText(Database kind) throws IOException {
    try (TestDatabase db = kind.create()) {
      check(
          db,
          List.of(
              new Case("TINYTEXT", "a".repeat(254) + " ", true),
              new Case("TINYTEXT", "a".repeat(255) + " ", false)));
    }
  }

  private record Case(String type, String text, boolean fits) {}

  private void check(TestDatabase db, String table) throws IOException {
    List<Case> cases = new ArrayList<>();
    for (String line : table.lines().toList()) {
      String[] cells = line.split(" \\| ", -1);
      for (int i = 1; i < cells.length; i++) {
        cases.add(new Case(cells[0], cells[i], i == 1));
      }
    }
    check(db, cases);
  }

  /** Each type is a column, and each case a row. */
  private void check(TestDatabase db, List<Case> cases) throws IOException {
    List<String> types = cases.stream().map(Case::type).distinct().toList();
    StringBuilder columns = new StringBuilder("id INT");
    StringBuilder file = new StringBuilder("id");
    for (int i = 0; i < types.size(); i++) {
      columns.append(", c").append(i).append(' ').append(types.get(i));
      file.append(",c").append(i);
    }
    for (int id = 0; id < cases.size(); id++) {
      int at = types.indexOf(cases.get(id).type());
      String cell = '"' + cases.get(id).text().replace("\"", "\"\"") + '"';
      file.append('\n')
          .append(id)
          .append(",".repeat(at + 1))
          .append(cell)
          .append(",".repeat(types.size() - at - 1));
    }
    db.execute("CREATE TABLE t (" + columns + ")");
    Path rejects = folder.resolve("rejects.jsonl");
    String input = "t=" + Files.writeString(folder.resolve("t.csv"), file);

    Run.of(
            List.of(
                "load",
                "--url",
                db.url(),
                "-o",
                "stopOnErrors=0",
                "-o",
                "rejectFile=" + rejects,
                input))
        .done();

    assertThat(db.rows("SELECT id FROM t").stream().map(id -> cases.get(Integer.parseInt(id))))
        .containsExactlyInAnyOrderElementsOf(cases.stream().filter(Case::fits).toList());
    // Winnow refused them, so none is just a text that the database does not take.
    assertThat(Files.readAllLines(rejects)).allMatch(reject -> reject.contains("\"unread\""));
  }
}
