package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.WinnowDataSource;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test on MySQL and on PostgreSQL, with the tables of a claims load at hand. */
@ParameterizedClass
@EnumSource(names = {"MYSQL", "POSTGRESQL"})
abstract class FrameworkCases extends Cases {
  /** Who gives a row its primary key. */
  enum Keys {
    ASSIGNED,
    GENERATED
  }

  FrameworkCases(Database kind) {
    super(new Setup(kind));
  }

  /** A line's claim may be NULL, so that a line which lost its parent's key is stored and seen. */
  void createClaimTables(Keys keys) {
    String id = keys == Keys.GENERATED ? "id AUTO_ID" : "id INT PRIMARY KEY";
    create(
        "products (id INT PRIMARY KEY)",
        "claims (" + id + ", reference VARCHAR(8) NOT NULL UNIQUE)",
        """
        claim_lines (%s, claim_id INT, label VARCHAR(8) NOT NULL, product_id INT NOT NULL,
          amount INT NOT NULL CHECK (amount > 0),
          FOREIGN KEY (claim_id) REFERENCES claims (id),
          FOREIGN KEY (product_id) REFERENCES products (id))
        """
            .formatted(id));
    db.execute("INSERT INTO products VALUES (1)");
  }

  /** A Winnow URL with these options, a limit, and this test's reject file. */
  String url(String options) {
    return db.winnowUrl("rejectFile=" + rejectFile + "&" + withLimit(options));
  }

  /** The same with no option but the file. */
  String undeclaredUrl() {
    return db.winnowUrl("rejectFile=" + rejectFile);
  }

  /** Starts a data source with this test's reject file. */
  WinnowDataSource.Builder wrap(DataSource source) {
    return WinnowDataSource.builder(source).option("rejectFile", rejectFile);
  }

  /** Each committed line after its claim, as {@code A a1}, with "null" where either is alone. */
  List<String> stored() {
    return db
        .rows(
            """
            SELECT reference, label FROM claims LEFT JOIN claim_lines ON claim_id = claims.id
            UNION ALL SELECT NULL, label FROM claim_lines WHERE claim_id IS NULL
            """)
        .stream()
        .map(row -> row.replace('|', ' '))
        .sorted()
        .toList();
  }

  /** Each reject as its kind, and its reference or label: {@code ORPHAN a2}. */
  List<String> recorded() {
    List<String> recorded = new ArrayList<>();
    for (JsonNode reject : rejects()) {
      JsonNode row = reject.get("row");
      String name = row.get(row.has("label") ? "label" : "reference").asText();
      recorded.add(reject.get("kind").asText() + " " + name);
    }
    return recorded;
  }

  void assertOnlyBadRowsWereLeftOut() {
    assertThat(stored()).isEqualTo(DirtyClaims.GOOD_ROWS);
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS);
  }

  /** Asserts that the call throws the stop, in whatever wrapping, and returns what it threw. */
  static Throwable assertStops(ThrowingCallable call) {
    Throwable thrown = catchThrowable(call);
    assertThat(thrown).as("the stop").isNotNull();
    if (!Stops.isStop(thrown)) {
      throw new AssertionError("Expected the stop", thrown);
    }
    return thrown;
  }
}
