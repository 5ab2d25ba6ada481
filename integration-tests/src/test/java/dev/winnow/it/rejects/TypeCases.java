package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.h2.util.DateTimeUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A row that is rejected and replayed equals the same row from the vendor's driver alone. */
abstract class TypeCases extends ReplayFixture {
  private final TimeZone home = TimeZone.getDefault();

  TypeCases(Setup setup) {
    super(setup);
  }

  @AfterEach
  void goHome() {
    moveTo(home.toZoneId());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyTypeSurvivesAReplayInAnotherZone(boolean viaTable) throws SQLException, IOException {
    assumeTrue(!viaTable || !on(Database.SQLITE), "SQLite has no reject table");
    moveTo(Samples.LOAD_ZONE);
    List<Sample> samples = Samples.of(kind);
    String columns =
        IntStream.range(0, samples.size())
            .mapToObj(i -> ", c" + i + " " + samples.get(i).column())
            .collect(Collectors.joining());
    create(
        "gate (id INT PRIMARY KEY)",
        "t (id INT" + columns + ", FOREIGN KEY (id) REFERENCES gate (id))");
    db.execute("INSERT INTO gate VALUES (1)");
    try (Connection vendor = DriverManager.getConnection(db.url(withVendorOptions("")))) {
      send(vendor, 1, samples);
    }
    send(open(viaTable ? "rejectTable=bad_rows" : ""), 2, samples);
    assertThat(ids("t")).containsExactly(1);
    db.execute("INSERT INTO gate VALUES (2)");

    moveTo(ZoneId.of("Australia/Lord_Howe"));
    Run run = viaTable ? rejects("replay", "--reject-table", "bad_rows").done() : replay();

    assertThat(ids("t"))
        .as(
            "%s%s",
            run, Files.exists(left(1)) ? read(left(1)).get(0).get("error_descriptions") : "")
        .containsExactly(1, 2);
    SoftAssertions.assertSoftly(
        softly -> {
          for (int i = 0; i < samples.size(); i++) {
            List<String> stored =
                db.rows(
                    "SELECT " + exactly("c" + i, samples.get(i).column()) + " FROM t ORDER BY id");
            softly
                .assertThat(stored.get(1))
                .as("c%d %s", i, samples.get(i).column())
                .isEqualTo(stored.get(0));
          }
        });
  }

  @Test
  void parametersOfExpressionsKeepTheirTypes() throws SQLException, IOException {
    onlyOn(Database.H2);
    create("t (n INT CHECK (n > 0), b VARBINARY(9), d DATE, j JSON)");
    try (PreparedStatement insert =
        openAutoCommit("")
            .prepareStatement(
                "INSERT INTO t VALUES (0, CAST(? AS VARBINARY(1)), CAST(? AS DATE) + 1, ? FORMAT JSON)")) {
      bind(insert, new byte[] {-1}, LocalDate.of(2026, 1, 31), "[1]");
      insert.executeUpdate();
    }
    edit(rejectFile, "(\"n\"):0", "$1:1");

    replay("--run-expressions");

    assertThat(db.rows("SELECT RAWTOHEX(b), d, j FROM t")).containsExactly("ff|2026-02-01|[1]");
  }

  @Test
  void aCastIsMadeAgain() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create(
        "gate (id INT PRIMARY KEY)",
        "t (id INT REFERENCES gate, a TIMESTAMP, b NUMERIC, c TEXT, d TEXT, e JSONB, f INT[])");
    db.execute("INSERT INTO gate VALUES (1)");
    try (PreparedStatement insert =
        openAutoCommit("")
            .prepareStatement(
                "INSERT INTO t VALUES (?, ?::date, CAST(? AS INT), 'A0EEBC999C0B4EF8BB6D6BB9BD380A11'::uuid, DATE '2020-1-1', ?::jsonb, ?::int[])")) {
      for (int id = 1; id <= 2; id++) {
        bind(insert, id, "2020-01-01 10:00", new BigDecimal("2.6"), "{\"a\":1}", "{1,2}");
        insert.executeUpdate();
      }
    }
    db.execute("INSERT INTO gate VALUES (2)");

    replay();

    List<String> rows = db.rows("SELECT a, b, c, d, e, f FROM t ORDER BY id");
    assertThat(rows).hasSize(2).containsOnly(rows.get(0));
  }

  @Test
  void recordsOfAnotherZoneWaitForAReplayInTheirOwn() throws SQLException, IOException {
    onlyOn(Database.POSTGRESQL);
    create("t (n INT CHECK (n > 0), moment TIMESTAMPTZ)");
    for (String zone : List.of("Asia/Tokyo", "Europe/Paris")) {
      moveTo(ZoneId.of(zone));
      insert(openAutoCommit(""), "t", 0, LocalDateTime.parse("2026-01-01T12:00"));
    }
    edit(rejectFile, "(\"n\"):0", "$1:1");

    assertThat(replay().err()).contains("line 2 is not sent", "--zone Europe/Paris");
    replay("--zone", "Europe/Paris");

    assertThat(db.rows("SELECT moment AT TIME ZONE 'UTC' FROM t ORDER BY 1"))
        .containsExactly("2026-01-01 03:00:00", "2026-01-01 11:00:00");
  }

  private static void moveTo(ZoneId zone) {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    DateTimeUtils.resetCalendar();
  }

  private static void send(Connection connection, int id, List<Sample> samples)
      throws SQLException {
    connection.setAutoCommit(false);
    try (PreparedStatement insert =
        connection.prepareStatement(insertInto("t", samples.size() + 1))) {
      insert.setInt(1, id);
      for (int i = 0; i < samples.size(); i++) {
        samples.get(i).setter().set(insert, i + 2);
      }
      insert.executeUpdate();
    }
    connection.commit();
  }

  /** The column's value as the database spells it, so that no client converts it. */
  private String exactly(String column, String type) {
    boolean binary = type.matches("VARBINARY\\(.*|.*BLOB|JAVA_OBJECT|BIT.*");
    return switch (kind) {
      case SQLITE -> "quote(" + column + ")";
      case POSTGRESQL -> type.equals("OID") ? "lo_get(" + column + ")::text" : column + "::text";
      case MYSQL, MARIADB -> binary ? "HEX(" + column + ")" : "CAST(" + column + " AS CHAR)";
      case H2 -> binary ? "RAWTOHEX(CAST(" + column + " AS VARBINARY))" : column;
      case HSQLDB ->
          binary
              ? "RAWTOHEX(CAST(" + column + " AS LONGVARBINARY))"
              : "CAST(" + column + " AS LONGVARCHAR)";
    };
  }
}
