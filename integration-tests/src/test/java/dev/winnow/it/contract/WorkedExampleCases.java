package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.RejectKind;
import dev.winnow.WinnowConnection;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Three claims of ten lines under {@code stopOnErrors=5}, in every order and schema. */
abstract class WorkedExampleCases extends Cases {
  private static final String OPTIONS = "stopOnErrors=5&onStop=commit";
  private static final String LINKS =
      "&hierarchy=claim_lines(claim_id)->claims(id),claim_lines(product_id)->products(id),claim_notes(claim_id)->claims(id)";
  private static final int MISSING = 999;

  enum Variant {
    TABLE_BY_TABLE,
    SHUFFLED,
    SECOND_CHILD_TABLE,
    IDENTITY_KEYS,
    NO_CONSTRAINTS
  }

  WorkedExampleCases(Setup setup) {
    super(setup);
  }

  @ParameterizedTest(name = "orphans lack their {0}, batches of {1}")
  @CsvSource({"product,1", "product,10", "claim,1", "claim,10"})
  void claimByClaimTheSixthErrorStopsOnClaimTwo(String lacking, int batchSize) throws SQLException {
    createClaims(Variant.TABLE_BY_TABLE);
    WinnowConnection connection = open(OPTIONS);

    SQLException stop = stop(() -> claimByClaim(connection, 4, lacking, batchSize));

    connection.rollback();
    assertOnlyClaimOneIsStored();
    assertThat(stop.getMessage())
        .containsIgnoringCase("claims(id=2)")
        .contains("stopOnErrors=5", "6 ORPHAN", "9 rows", rejectFile.toString());
    // The wire carries one error, and the vendor chains it as it likes.
    if (!differs(VENDOR_JDBC_OBJECTS)) {
      assertThat((Throwable) stop.getNextException()).isNull();
      assertThat(stop.getCause()).isInstanceOf(SQLException.class);
    }
    assertThat(connection.report().written()).isEqualTo(9);
    assertThat(connection.report().rejected()).isEqualTo(6);
    // Where orphans show at commit, claim 3 has been written by then.
    assertThat(connection.report().rolledBack()).isEqualTo(judgesOrphansAtCommit() ? 18 : 7);
    assertThat(rejected())
        .filteredOn(reject -> reject.startsWith("ORPHAN"))
        .containsExactly(
            "ORPHAN claim_lines 109",
            "ORPHAN claim_lines 110",
            "ORPHAN claim_lines 207",
            "ORPHAN claim_lines 208",
            "ORPHAN claim_lines 209",
            "ORPHAN claim_lines 210");
    assertThat(rejected())
        .filteredOn(reject -> reject.startsWith("ROLLED_BACK"))
        .hasSize(7)
        .contains("ROLLED_BACK claims 2");
  }

  @ParameterizedTest(name = "orphans lack their {0}, batches of {1}")
  @CsvSource({"product,1", "product,10", "claim,1", "claim,10"})
  void claimByClaimFiveErrorsPass(String lacking, int batchSize) throws SQLException {
    createClaims(Variant.TABLE_BY_TABLE);
    WinnowConnection connection = open(OPTIONS);

    claimByClaim(connection, 3, lacking, batchSize);

    assertAllClaimsAreStored();
    assertThat(connection.report().rejected()).isEqualTo(5);
    assertThat(rejects()).hasSize(5);
  }

  static Stream<Arguments> variants() {
    return Arrays.stream(Variant.values())
        .flatMap(variant -> Stream.of(1, 7, 1_000).map(size -> Arguments.of(variant, size)));
  }

  @ParameterizedTest(name = "{0}, batches of {1}")
  @MethodSource("variants")
  void parentsFirstTheSixthErrorStopsOnClaimTwo(Variant variant, int batchSize)
      throws SQLException {
    createClaims(variant);
    WinnowConnection connection = open(OPTIONS + (variant == Variant.NO_CONSTRAINTS ? LINKS : ""));

    stop(() -> parentsFirst(connection, variant, 4, batchSize));

    connection.rollback();
    assertOnlyClaimOneIsStored();
    assertThat(ids("claim_notes"))
        .isEqualTo(variant == Variant.SECOND_CHILD_TABLE ? List.of(1) : List.of());
    assertThat(connection.report().recorded(RejectKind.ORPHAN)).isEqualTo(6);
  }

  @ParameterizedTest(name = "{0}, batches of {1}")
  @MethodSource("variants")
  void parentsFirstFiveErrorsPass(Variant variant, int batchSize) throws SQLException {
    createClaims(variant);
    WinnowConnection connection = open(OPTIONS + (variant == Variant.NO_CONSTRAINTS ? LINKS : ""));

    parentsFirst(connection, variant, 3, batchSize);

    assertAllClaimsAreStored();
  }

  private void createClaims(Variant variant) {
    boolean bare = variant == Variant.NO_CONSTRAINTS;
    String id = bare ? "id INT" : "id INT PRIMARY KEY";
    String toClaim = bare ? "" : ", FOREIGN KEY (claim_id) REFERENCES claims (id)";
    String toProduct = bare ? "" : ", FOREIGN KEY (product_id) REFERENCES products (id)";
    create(
        "products (" + id + ")",
        "claims (" + (variant == Variant.IDENTITY_KEYS ? "id AUTO_ID" : id) + ", name VARCHAR(20))",
        "claim_lines (" + id + ", claim_id INT, product_id INT" + toClaim + toProduct + ")",
        "claim_notes (" + id + ", claim_id INT" + toClaim + ")");
    db.execute("INSERT INTO products VALUES (1)");
  }

  private static void claimByClaim(
      Connection connection, int orphansOfClaimTwo, String lacking, int batchSize)
      throws SQLException {
    for (int claim = 1; claim <= 3; claim++) {
      insert(connection, "claims", claim, "claim " + claim);
      send(connection, "claim_lines", lines(claim, claim, orphansOfClaimTwo, lacking), batchSize);
    }
    connection.commit();
  }

  private static void parentsFirst(
      Connection connection, Variant variant, int orphansOfClaimTwo, int batchSize)
      throws SQLException {
    List<Long> keys = new ArrayList<>(List.of(1L, 2L, 3L));
    if (variant == Variant.IDENTITY_KEYS) {
      try (PreparedStatement claims =
          connection.prepareStatement(
              "INSERT INTO claims (name) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
        addAll(claims, row("claim 1"), row("claim 2"), row("claim 3"));
        claims.executeBatch();
        keys = numbers(claims.getGeneratedKeys());
      }
    } else {
      send(
          connection,
          "claims",
          List.of(row(1, "claim 1"), row(2, "claim 2"), row(3, "claim 3")),
          batchSize);
    }
    List<Object[]> lines = new ArrayList<>();
    for (int claim = 1; claim <= 3; claim++) {
      lines.addAll(lines(claim, keys.get(claim - 1).intValue(), orphansOfClaimTwo, "product"));
    }
    if (variant != Variant.TABLE_BY_TABLE) {
      Collections.shuffle(lines, new Random(batchSize));
    }
    send(connection, "claim_lines", lines, batchSize);
    if (variant == Variant.SECOND_CHILD_TABLE) {
      send(connection, "claim_notes", List.of(row(3, 3), row(1, 1), row(2, 2)), batchSize);
    }
    connection.commit();
  }

  private static List<Object[]> lines(int claim, int key, int orphansOfClaimTwo, String lacking) {
    int orphans = List.of(2, orphansOfClaimTwo, 0).get(claim - 1);
    List<Object[]> lines = new ArrayList<>();
    for (int line = 1; line <= 10; line++) {
      String lacks = line > 10 - orphans ? lacking : "";
      lines.add(
          row(
              claim * 100 + line,
              lacks.equals("claim") ? MISSING : key,
              lacks.equals("product") ? MISSING : 1));
    }
    return lines;
  }

  private static void send(Connection connection, String table, List<Object[]> rows, int batchSize)
      throws SQLException {
    for (int from = 0; from < rows.size(); from += batchSize) {
      batch(
          connection,
          table,
          rows.subList(from, Math.min(rows.size(), from + batchSize)).toArray(Object[][]::new));
    }
  }

  private void assertOnlyClaimOneIsStored() {
    assertThat(linesByClaim()).containsExactly("claim 1|8");
    assertThat(ids("claim_lines")).containsExactly(101, 102, 103, 104, 105, 106, 107, 108);
  }

  private void assertAllClaimsAreStored() {
    assertThat(linesByClaim()).containsExactly("claim 1|8", "claim 2|7", "claim 3|10");
    assertThat(ids("claim_lines")).hasSize(25);
  }

  private List<String> linesByClaim() {
    return db.rows(
        "SELECT name, COUNT(l.id) FROM claims c LEFT JOIN claim_lines l ON l.claim_id = c.id GROUP BY name ORDER BY name");
  }
}
