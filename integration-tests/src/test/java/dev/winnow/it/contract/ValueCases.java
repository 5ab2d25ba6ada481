package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.VENDOR_BINDS_VALUES;
import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import javax.sql.rowset.serial.SerialBlob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values reach the table as they were bound, however often their row must be sent. */
abstract class ValueCases extends Cases {
  ValueCases(Setup setup) {
    super(setup);
  }

  @Test
  void aValueThatFailsInItsSetterIsItsRowsErrorAlone() throws SQLException {
    createParentAndChild();
    try (PreparedStatement insert =
        openAutoCommit("").prepareStatement("INSERT INTO c VALUES (?, NULL, ?)")) {
      for (String qty : List.of("5", "abc", "7")) {
        insert.setInt(1, qty.equals("abc") ? 6 : Integer.parseInt(qty));
        bindAsInteger(insert, 2, qty);
        insert.addBatch();
      }

      assertThat(insert.executeBatch()).containsExactly(1, skipped(), 1);
    }
    assertThat(db.rows("SELECT id, qty FROM c ORDER BY id")).containsExactly("5|5", "7|7");
    assertThat(faults()).containsExactly("BAD_VALUE qty");
    assertThat(field(rejects().get(0).get("row"), "qty").asText()).isEqualTo("abc");
  }

  @Test
  void anUnsetParameterOrAWrongIndexIsFatal() throws SQLException {
    notWhere(VENDOR_JDBC_OBJECTS);
    createParentAndChild();
    try (PreparedStatement insert =
        openAutoCommit("").prepareStatement("INSERT INTO p VALUES (?, ?)")) {
      insert.setInt(1, 1);

      failure("07001", insert::addBatch);
      failure("07001", insert::executeUpdate);
      failure("07009", () -> insert.setInt(3, 1));
      insert.setString(2, "a");
      insert.clearParameters();
      failure("07001", insert::execute);
    }
    assertThat(ids("p")).isEmpty();
    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void aNumberIsNeverCutToFitItsBoundType() throws SQLException {
    create("t (id INT)");
    try (PreparedStatement insert =
        openAutoCommit("").prepareStatement("INSERT INTO t VALUES (?)")) {
      // A plain client would cut it before the wire.
      insert.setObject(
          1, 99_999_999_999L, differs(VENDOR_BINDS_VALUES) ? Types.BIGINT : Types.INTEGER);

      assertThat(insert.executeUpdate()).isZero();
    }
    assertThat(faults()).containsExactly("OUT_OF_RANGE id");
  }

  @Test
  void whatTheClientWouldChangeIsRejected() throws SQLException {
    notWhere(VENDOR_BINDS_VALUES);
    create("t (id INT, s VARCHAR(9), d DOUBLE PRECISION)");
    String half = "a" + (char) 0xD800;

    batch(
        openAutoCommit(""),
        "t",
        row(1, half, 1.0),
        row(2, "\uD83D\uDE00", 2.0),
        row(3, "c", Double.NaN));

    assertThat(ids("t"))
        .isEqualTo(
            on(Database.H2, Database.HSQLDB)
                ? List.of(1, 2, 3)
                : on(Database.POSTGRESQL) ? List.of(2, 3) : List.of(2));
    assertThat(rejects()).hasSize(3 - ids("t").size());
  }

  @Test
  @SuppressWarnings("JavaUtilDate")
  void mutableValuesAreCopiedAndBindingsPersist() throws SQLException {
    notWhere(VENDOR_BINDS_VALUES);
    create(
        "t (id INT PRIMARY KEY, b " + binary(9) + ", at_time " + timestamp() + ", s VARCHAR(9))");
    byte[] bytes = {0};
    Timestamp time = Timestamp.valueOf("2026-01-01 00:00:00");
    Connection connection = openAutoCommit("");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?)")) {
      insert.setString(4, "kept");
      for (int id : new int[] {1, 1, 2}) {
        bytes[0] = (byte) id;
        time.setTime(Timestamp.valueOf("2026-01-0" + id + " 00:00:00").getTime());
        insert.setInt(1, id);
        insert.setBytes(2, bytes);
        insert.setTimestamp(3, time);
        insert.addBatch();
      }
      bytes[0] = 9;
      time.setTime(0);
      insert.executeBatch();
    }

    List<String> stored = new ArrayList<>();
    try (Statement read = connection.createStatement();
        ResultSet rows = read.executeQuery("SELECT * FROM t ORDER BY id")) {
      while (rows.next()) {
        stored.add(rows.getBytes(2)[0] + " " + rows.getTimestamp(3) + " " + rows.getString(4));
      }
    }
    assertThat(stored)
        .containsExactly("1 2026-01-01 00:00:00.0 kept", "2 2026-01-02 00:00:00.0 kept");
  }

  /**
   * The rows are written, rolled back for the duplicate, written, rolled back for the stop, and
   * written.
   */
  @ParameterizedTest
  @ValueSource(ints = {10, 700_001})
  void streamsSurviveRetriesAndReplays(int size) throws SQLException, IOException {
    assumeFalse(db.before(Database.H2, 2, 1), "its values end at a megabyte");
    String text =
        on(Database.MYSQL, Database.MARIADB)
            ? "LONGTEXT"
            : on(Database.H2, Database.HSQLDB) ? "VARCHAR(2000000)" : "TEXT";
    create(
        "d (id INT PRIMARY KEY, b " + binary(2_000_000) + ", s " + text + ")",
        "k (id INT CHECK (id > 0), d INT, FOREIGN KEY (d) REFERENCES d (id))");
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    String characters = "x" + "é\uD83D\uDE00".repeat(size / 3);
    Connection connection = open("stopOnErrors=1&onStop=commit");
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO d VALUES (?, ?, ?)")) {
      int[] ids = {1, 1, 2, 3};
      for (int i = 0; i < ids.length; i++) {
        // A plain client reads a stream only once.
        if (i == 0 || differs(VENDOR_BINDS_VALUES)) {
          // Connector/J up to 8.0 sends the server a whole stream, whatever length is given.
          int more = sendsBinaryValues() && on(Database.MYSQL) && kind.driverBefore(8, 1) ? 0 : 5;
          insert.setBinaryStream(
              2, new ByteArrayInputStream(Arrays.copyOf(bytes, size + more)), size);
          insert.setCharacterStream(3, new StringReader(characters), characters.length());
        }
        // These clients split surrogate pairs between the pieces of a stream, or send it as bytes.
        if (differs(VENDOR_BINDS_VALUES) && on(Database.MYSQL, Database.MARIADB)) {
          insert.setString(3, characters);
        }
        addAll(insert, row(ids[i]));
      }
      insert.executeBatch();
    }
    insert(connection, "k", 0, 3);

    stop(connection::commit);

    try (Statement read = connection.createStatement();
        ResultSet rows = read.executeQuery("SELECT * FROM d ORDER BY id")) {
      for (int id = 1; id <= 2; id++) {
        assertThat(rows.next()).isTrue();
        assertThat(Arrays.equals(rows.getBytes(2), bytes)).as("bytes are whole").isTrue();
        assertThat(rows.getString(3).equals(characters)).as("text is whole").isTrue();
      }
      assertThat(rows.next()).isFalse();
    }
    JsonNode recorded = rejects().get(0).get("row");
    assertThat(Arrays.equals(field(recorded, "b").binaryValue(), bytes))
        .as("recorded bytes")
        .isTrue();
    assertThat(field(recorded, "s").asText().equals(characters)).as("recorded text").isTrue();
  }

  @Test
  void lobsAndArraysMayBeFreedOnceBound() throws SQLException {
    onlyOn(Database.H2, Database.POSTGRESQL);
    create("t (id INT PRIMARY KEY, a INT ARRAY, b " + (on(Database.H2) ? "BLOB" : "OID") + ")");
    Connection connection = open("");
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)")) {
      Array array = connection.createArrayOf("integer", new Integer[] {1, null, 3});
      Blob blob = new SerialBlob("blob".getBytes(UTF_8));
      insert.setArray(2, array);
      insert.setBlob(3, blob);
      array.free();
      blob.free();
      addAll(insert, row(1), row(1));
      insert.executeBatch();
    }

    try (Statement read = connection.createStatement();
        ResultSet rows = read.executeQuery("SELECT a, b FROM t")) {
      assertThat(rows.next()).isTrue();
      assertThat((Object[]) rows.getArray(1).getArray()).containsExactly(1, null, 3);
      assertThat(rows.getBlob(2).getBytes(1, 4)).asString(UTF_8).isEqualTo("blob");
    }
    assertThat(field(rejects().get(0).get("row"), "a").toString())
        .isEqualTo(differs(VENDOR_BINDS_VALUES) ? "\"{1,NULL,3}\"" : "[1,null,3]");
  }

  /** Enough rows that the journal goes to its file, from which the stop writes them again. */
  @Test
  void valuesComeBackWholeFromASpilledJournal() throws SQLException {
    String columns =
        "n BIGINT, m DECIMAL(12,3), f DOUBLE PRECISION, y BOOLEAN, s VARCHAR(3000), b "
            + binary(9)
            + ", at_time "
            + timestamp()
            + ", d DATE";
    create(
        "w (id AUTO_ID, " + columns + ")",
        "plain (" + columns + ")",
        "k (id INT CHECK (id > 0), w INT, FOREIGN KEY (w) REFERENCES w (id))");
    Connection connection = open("maxErrors=0&onStop=commit");
    try (Connection vendor = DriverManager.getConnection(db.url(withVendorOptions("")))) {
      sendWide(vendor, "plain", 1);
    }
    sendWide(connection, "w", 3_000);
    run(connection, "INSERT INTO w (n, s) VALUES (7, 'it''s?'), (8, 'last')");
    long last = numbers(connection, "SELECT MAX(id) FROM w").get(0);
    List<Long> keys = numbers(connection, "SELECT id FROM w WHERE id < " + last + " ORDER BY id");
    insert(connection, "k", 0, (int) last);

    stop(connection::commit);

    assertThat(ids("w")).map(Integer::longValue).hasSize(3_001).isEqualTo(keys);
    assertThat(db.rows("SELECT DISTINCT n, m, f, y, s, b, at_time, d FROM w WHERE n > 8"))
        .isEqualTo(db.rows("SELECT * FROM plain"));
    assertThat(db.rows("SELECT s FROM w WHERE n <= 8")).containsExactly("it's?");
  }

  private static void sendWide(Connection connection, String table, int rows) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(insertInto(table + " (n, m, f, y, s, b, at_time, d)", 8))) {
      bind(
          insert,
          Long.MAX_VALUE,
          new BigDecimal("-12.500"),
          0.1,
          true,
          "é".repeat(3_000),
          new byte[] {65, 66});
      insert.setTimestamp(
          7,
          Timestamp.valueOf("2026-03-04 05:06:07.123456"),
          Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo")));
      insert.setDate(8, Date.valueOf("1999-12-31"));
      for (int i = 1; i <= rows; i++) {
        insert.addBatch();
        if (i % 500 == 0 || i == rows) {
          insert.executeBatch();
        }
      }
    }
  }

  private String binary(int size) {
    return switch (kind) {
      case POSTGRESQL -> "BYTEA";
      case MYSQL, MARIADB -> size > 1_000 ? "LONGBLOB" : "VARBINARY(" + size + ")";
      default -> "VARBINARY(" + size + ")";
    };
  }

  private String timestamp() {
    return on(Database.MYSQL, Database.MARIADB) ? "DATETIME(6)" : "TIMESTAMP";
  }
}
