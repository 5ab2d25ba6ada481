package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.VENDOR_BINDS_VALUES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.Reject;
import dev.winnow.RejectKind;
import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.WinnowListener;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.Date;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

/** What is recorded of a bad row, and who hears of it. */
abstract class RejectCases extends Cases {
  RejectCases(Setup setup) {
    super(setup);
  }

  @Test
  void aRecordHoldsTheRowAndWhatIsWrongWithIt() throws Exception {
    create(
        "products (id INT PRIMARY KEY)",
        "claims (id INT PRIMARY KEY)",
        "claim_lines (id INT PRIMARY KEY, claim_id INT, product_id INT, amount DECIMAL(9,2), due DATE, note VARCHAR(20),"
            + " FOREIGN KEY (claim_id) REFERENCES claims (id), CONSTRAINT product_fk FOREIGN KEY (product_id) REFERENCES products (id))");
    Connection connection = open("");

    insert(connection, "claims", 1);
    insert(
        connection,
        "claim_lines",
        107,
        1,
        999,
        new BigDecimal("12.50"),
        differs(VENDOR_BINDS_VALUES) ? LocalDate.of(2026, 12, 25) : Date.valueOf("2026-12-25"),
        "\"é\"\n");
    if (judgesOrphansAtCommit()) {
      connection.commit();
    }
    connection.rollback();

    String line = Files.readString(rejectFile).toLowerCase(Locale.ROOT);
    assertThat(line)
        .startsWith("{\"format\":2,\"kind\":\"orphan\",\"counted\":true,\"table\":\"claim_lines\",")
        .contains(
            "\"position\":2,\"hierarchy\":\"claims(id=1)\",",
            "\"row\":{\"id\":107,\"claim_id\":1,\"product_id\":999,\"amount\":12.50,\"due\":\"2026-12-25\",\"note\":\"\\\"é\\\"\\n\"},\"types\":{\"due\":\"%s\"},"
                .formatted(differs(VENDOR_BINDS_VALUES) ? "local_date" : "date"),
            "\"error_count\":1,\"error_descriptions\":[\"no row in products has id=999\"],\"error_fields\":[\"product_id\"],\"error_codes\":[\"missing_parent\"],",
            "\"constraint\":\"product_fk\"")
        .endsWith("}\n")
        .hasLineCount(1);
    assertThat(Instant.parse(rejects().get(0).get("time").asText())).isAfter(Instant.EPOCH);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(rejectFile)))
        .isEqualTo("rw-------");
  }

  @Test
  void aRowWithSeveralFaultsListsThemAllAndCountsOnce() throws SQLException {
    notOn(Database.SQLITE);
    create("t (id INT PRIMARY KEY, a VARCHAR(2), b INT NOT NULL, n SMALLINT)");
    WinnowConnection connection = openAutoCommit("");

    batch(connection, "t", row(1, "a", 1, 1), row(1, "abc", null, 99_999));

    assertThat(faults())
        .containsExactly("TOO_LONG a; NULL_VALUE b; OUT_OF_RANGE n; DUPLICATE_KEY id");
    assertThat(rejected()).containsExactly("INVALID t 1");
    assertThat(connection.report().rejected()).isEqualTo(1);
  }

  @Test
  void eachKindIsToldApart() throws SQLException {
    createParentAndChild();
    db.execute("INSERT INTO p VALUES (2, 'old')");
    WinnowConnection connection = open("");

    batch(connection, "p", row(1, "a"), row(2, "dup"), row(3, null));
    batch(
        connection,
        "c",
        row(1, 1, 1),
        row(1, 1, 2),
        row(2, 2, 1),
        row(3, 3, 1),
        row(4, 4, 1),
        row(5, 1, 0),
        row(6, null, 1));
    connection.commit();

    assertThat(rejected())
        .isEqualTo(
            asTheyShow(
                List.of(
                    "DUPLICATE_PARENT p 2",
                    "INVALID p 3",
                    "DUPLICATE_CHILD c 1",
                    "PARENT_REJECTED c 2",
                    "PARENT_REJECTED c 3",
                    "ORPHAN c 4",
                    "INVALID c 5")));
    assertThat(ids("c")).containsExactly(1, 6);
    assertThat(connection.report().recorded(RejectKind.PARENT_REJECTED)).isEqualTo(2);
  }

  @Test
  void aTriggersRefusalIsARowError() throws SQLException {
    notOn(Database.H2);
    create("t (id INT)");
    db.execute(
        switch (kind) {
          case POSTGRESQL ->
              new String[] {
                "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF NEW.id = 2 THEN RAISE 'no twos'; END IF; RETURN NEW; END $$",
                "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()"
              };
          case SQLITE ->
              new String[] {
                "CREATE TRIGGER g AFTER INSERT ON t WHEN NEW.id = 2 BEGIN SELECT RAISE(FAIL, 'no twos'); END"
              };
          case HSQLDB ->
              new String[] {
                "CREATE TRIGGER g BEFORE INSERT ON t REFERENCING NEW ROW AS n FOR EACH ROW BEGIN ATOMIC IF n.id = 2 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'no twos'; END IF; END"
              };
          default ->
              new String[] {
                "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW IF NEW.id = 2 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'no twos'; END IF"
              };
        });

    batch(openAutoCommit(""), "t", row(1), row(2), row(3));

    assertThat(ids("t")).containsExactly(1, 3);
    assertThat(faults()).containsExactly("TRIGGER_REFUSED ");
    assertThat(rejects().get(0).get("error_descriptions").get(0).asText()).contains("no twos");
  }

  @Test
  void theErrorFieldsCanBeRenamedOrLeftOut() throws SQLException {
    createParentAndChild();

    insert(
        openAutoCommit(
            "errorCountField=n&errorDescriptionsField=&errorFieldsField=cols&errorCodesField=why"),
        "p",
        1,
        null);

    JsonNode reject = rejects().get(0);
    assertThat(reject.get("n").asInt()).isEqualTo(1);
    assertThat(reject.get("why").toString()).isEqualTo("[\"NULL_VALUE\"]");
    assertThat(reject.has("cols")).isTrue();
    assertThat(reject.fieldNames())
        .toIterable()
        .noneMatch(name -> name.startsWith("error_") || name.isEmpty());
  }

  @Test
  void listenersHearOfRejectsAndStopsAndCannotHarmTheLoad() throws SQLException {
    createParentAndChild();
    WinnowConnection connection = open("stopOnErrors=1&hierarchy=none");
    List<String> heard = new ArrayList<>();
    connection.addListener(
        reject -> {
          throw new IllegalStateException("a broken listener");
        });
    connection.addListener(
        new WinnowListener() {
          @Override
          public void onReject(Reject reject) {
            heard.add(
                reject.position()
                    + " "
                    + reject.errorCodes()
                    + " "
                    + reject.row().values()
                    + " of "
                    + rejects().size());
          }

          @Override
          public void onStop(Report report) {
            heard.add("stop after " + report.rejected());
          }
        });

    batch(connection, "p", row(1, "a"), row(1, "b"));
    stop(() -> insert(connection, "p", 2, null));

    assertThat(heard)
        .containsExactly(
            "2 [DUPLICATE_KEY] [1, b] of 1", "3 [NULL_VALUE] [2, null] of 2", "stop after 2");
  }

  @Test
  void theLogHasOneLineForATransactionAndNoValues() throws SQLException {
    createParentAndChild();
    Logger log = Logger.getLogger("dev.winnow");
    List<String> lines = new ArrayList<>();
    log.setFilter(record -> !lines.add(record.getMessage()));
    try {
      Connection connection = open("");
      insert(connection, "p", 1, "a");
      connection.commit();
      batch(connection, "p", row(2, "a secret"), row(3, "another secret"));
      connection.commit();
    } finally {
      log.setFilter(null);
    }

    assertThat(lines)
        .singleElement()
        .asString()
        .contains("INVALID=2", rejectFile.toString())
        .doesNotContain("secret");
  }
}
