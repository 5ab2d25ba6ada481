package dev.winnow.it.rejects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow;
import dev.winnow.it.servers.ClientProgram;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;

/** The jobs of docs/guides/files.md, each as one command on real databases. */
class EverydayJobsTest {
  private static final String CLAIMS =
      "Claim ID,Zip,Opened\n1,01067,2024-01-31\n2,10115,2024-02-01\n";
  private static final String LINES =
      "id,Claim ID,Amount\n1,1,12.50\n2,1,1\n3,2,7\n4,3,8\n5,2,n/a\n";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
  void aZipThenTheNextDaysFilesThenAMendedWorkbook(Database kind) throws IOException {
    Path zip = folder.resolve("monday.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      for (Map.Entry<String, String> file :
          Map.of("claims.csv", CLAIMS, "Claim lines.csv", LINES).entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey()));
        out.write(file.getValue().getBytes(UTF_8));
      }
    }
    try (TestDatabase db = kind.create()) {
      winnow(db, 0, "load", "--create", "--suggested-keys", zip);
      assertThat(db.rows("SELECT zip FROM claims ORDER BY 1")).containsExactly("01067", "10115");
      assertThat(db.rows("SELECT id FROM claim_lines ORDER BY 1")).containsExactly("1", "2", "3");

      Path tuesday = Files.createDirectory(folder.resolve("tuesday"));
      Files.writeString(
          tuesday.resolve("claims_20240202.csv"),
          CLAIMS.replace("10115", "20095") + "3,,2024-02-02\n");
      Files.writeString(
          tuesday.resolve("claim_lines_20240202.csv"),
          "id,Claim ID,Amount\n1,1,12.5\n3,2,70\n6,3,1\n");
      assertThat(winnow(db, 0, "load", "--mode", "upsert", "--recycle", "--json", tuesday))
          .contains(
              "\"inserted\":2,\"updated\":2,\"unchanged\":2", "\"rejected\":0", "\"recycled\":1");
      assertThat(db.rows("SELECT id FROM claim_lines WHERE amount > 7 ORDER BY 1"))
          .containsExactly("1", "3", "4");

      Path book = folder.resolve("mend.xlsx");
      winnow(db, 0, "rejects", "export", "--output", book);
      mend(book, "n/a", 9.75);
      for (int i = 0; i < 2; i++) {
        winnow(db, 0, "rejects", "replay", book);
        assertThat(db.rows("SELECT id FROM claim_lines WHERE amount = 9.75")).containsExactly("5");
      }
      assertThat(winnow(db, 0, "rejects", "summary")).startsWith("0 records").contains("2 loaded");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL"})
  void aWorkbook(Database kind) throws IOException {
    Path path = folder.resolve("claims.xlsx");
    try (OutputStream out = Files.newOutputStream(path);
        Workbook book = new Workbook(out, "Test", null)) {
      Worksheet lines = book.newWorksheet("Claim lines");
      fill(lines, 0, "Claim ID", "Amount");
      fill(lines, 1, 1, 0.1 + 0.2);
      Worksheet claims = book.newWorksheet("Claims");
      fill(claims, 0, "ID", "Opened");
      fill(claims, 1, 1, 45351);
      claims.style(1, 1).format("dd.mm.yyyy").set();
    }
    try (TestDatabase db = kind.create()) {
      winnow(db, 0, "load", "--create", path);
      assertThat(db.rows("SELECT opened, amount FROM claims JOIN claim_lines ON claim_id = id"))
          .containsExactly("2024-02-29|0.30");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL"})
  void mySqlToAnotherDatabaseWithoutItsOrphans(Database kind) {
    try (TestDatabase from = Database.MYSQL.create();
        TestDatabase db = kind.create()) {
      from.execute(
          "CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, code VARCHAR(9) NOT NULL UNIQUE, flag TINYINT(1), due DATE, seen DATETIME(3),"
              + " total DECIMAL(9,2), big BIGINT UNSIGNED, picture BLOB, bits BIT(4), made YEAR, doc JSON, at TIMESTAMP NULL)",
          "CREATE TABLE items (id INT PRIMARY KEY, order_id INT, note TEXT, FOREIGN KEY (order_id) REFERENCES orders (id))",
          "SET foreign_key_checks = 0, sql_mode = '', time_zone = '+02:00'",
          "INSERT INTO orders VALUES (7, 'a', 2, '2024-02-29', '2024-03-31 02:30:00.125', 1.5, 18446744073709551615, x'00ff', 5, 2024, '[1]', '2024-01-01 02:00')",
          "INSERT INTO orders (id, code, due) VALUES (8, 'b', '0000-00-00')",
          "INSERT INTO items VALUES (1, 7, ''), (2, 7, NULL), (3, 8, 'of a bad order'), (4, 9, 'an orphan')");

      for (int i = 0; i < 2; i++) {
        winnow(db, 0, "load", "--create", "--from", from.url(), "-o", "checkpoint=move");
      }

      assertThat(
              db.rows(
                  "SELECT id, flag, due, total, big, bits, made, doc, OCTET_LENGTH(picture) FROM orders WHERE seen = TIMESTAMP '2024-03-31 02:30:00.125'"))
          .containsExactly("7|2|2024-02-29|1.50|18446744073709551615|5|2024|[1]|2");
      assertThat(
              db.rows(
                  "SELECT id FROM orders WHERE "
                      + (kind == Database.MYSQL ? "UNIX_TIMESTAMP(at)" : "EXTRACT(EPOCH FROM at)")
                      + " = 1704067200"))
          .hasSize(1);
      assertThat(db.rows("SELECT id, COALESCE(note, 'none') FROM items ORDER BY 1"))
          .containsExactly("1|", "2|none");
      assertThat(Cases.read(rejects()))
          .extracting(reject -> reject.get("kind").asText())
          .containsExactly("INVALID", "PARENT_REJECTED", "ORPHAN");
      db.execute("INSERT INTO orders (code) VALUES ('next')");
      assertThat(db.rows("SELECT COUNT(*) FROM orders WHERE id > 7")).containsExactly("1");
    }
  }

  @Test
  void mySqlValuesArriveWithAllTheirDigits() {
    try (TestDatabase from = Database.MYSQL.create();
        TestDatabase db = Database.POSTGRESQL.create()) {
      from.execute(
          "CREATE TABLE t (f FLOAT, b BIT(64))",
          "INSERT INTO t VALUES (1234567, 18446744073709551615), (19.99, 0)");

      assertThat(winnow(db, 1, "load", "--create", "--from", from.url(), "q=SELECT f FROM t"))
          .contains("f + 0e0");
      winnow(db, 0, "load", "--create", "--from", from.url());

      assertThat(db.rows("SELECT f::text, b FROM t ORDER BY b"))
          .containsExactly("19.99|0", "1234567|18446744073709551615");
    }
  }

  @Test
  void anUpsertOnMySqlSeesASpaceAtTheEnd() throws IOException {
    try (TestDatabase db = Database.MYSQL.create()) {
      db.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(9) COLLATE utf8mb4_unicode_ci)",
          "INSERT INTO t VALUES (1, 'a '), (2, 'b')");
      winnow(
          db,
          0,
          "load",
          "--mode",
          "upsert",
          Files.writeString(folder.resolve("t.csv"), "id,s\n1,a\n2,\"b \"\n"));
      assertThat(db.rows("SELECT LENGTH(s) FROM t ORDER BY id")).containsExactly("1", "2");
    }
  }

  @Test
  void aLostSourceCostsNoRow() {
    try (TestDatabase from = Database.POSTGRESQL.create();
        TestDatabase db = Database.H2.create()) {
      db.execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (0)");
      String query =
          "t=SELECT CASE WHEN n < 3000 THEN n WHEN pg_terminate_backend(pg_backend_pid()) THEN n END AS n FROM generate_series(1, 5000) n";
      assertThat(winnow(db, 1, "load", "--mode", "replace", "--from", from.url(), query))
          .contains("nothing was loaded");
      assertThat(db.rows("SELECT n FROM t")).containsExactly("0");
    }
  }

  /** Two unique keys, repeats, bad rows and a stop, against a map. */
  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
  void anUpsertGivesWhatRowByRowWould(Database kind) throws IOException {
    Random random = new Random(1);
    Map<Integer, List<Integer>> expected = new TreeMap<>();
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, code INT UNIQUE, qty INT NOT NULL, kept INT)");
      for (int day = 0; day < 3; day++) {
        StringBuilder file = new StringBuilder("id,code,qty,kept\n");
        int[] counts = new int[4];
        for (int i = 0; i < 400; i++) {
          int id = day == 1 ? i : random.nextInt(900);
          // A code is its row's own, or else one that row 0 holds for good.
          int code = i == 0 && day == 0 ? 0 : random.nextInt(50) == 0 ? 0 : id;
          id = i == 0 && day == 0 ? 0 : id;
          int qty = random.nextInt(2);
          file.append("%d,%d,%d,%d\n".formatted(id, code, qty, day));
          List<Integer> before = expected.get(id);
          boolean taken = code == 0 && id != 0;
          counts[taken ? 3 : before == null ? 0 : before.get(1) == qty ? 2 : 1]++;
          if (!taken) {
            expected.put(id, List.of(code, qty, before == null ? day : before.get(2)));
          }
        }
        assertThat(
                winnow(
                    db,
                    0,
                    "load",
                    "--json",
                    "--mode",
                    "upsert",
                    "--update",
                    "code,qty",
                    Files.writeString(folder.resolve("t.csv"), file)))
            .contains(
                "\"inserted\":%d,\"updated\":%d,\"unchanged\":%d"
                    .formatted(counts[0], counts[1], counts[2]),
                "\"rejected\":" + counts[3]);
      }
      assertThat(db.rows("SELECT id, code, qty, kept FROM t ORDER BY id"))
          .isEqualTo(
              expected.entrySet().stream()
                  .map(
                      row ->
                          row.getKey()
                              + "|"
                              + row.getValue().stream()
                                  .map(String::valueOf)
                                  .collect(Collectors.joining("|")))
                  .toList());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
  void nestedRowsFindTheParentThatAChosenKeyMeans(Database kind) throws IOException {
    String claims =
        "{\"code\":\"a\",\"note\":\"x\",\"lines\":[{\"no\":1,\"qty\":1}]}\n{\"code\":\"b\",\"lines\":[{\"no\":1,\"qty\":2}]}\n";
    String next =
        """
        {"code":"c","lines":[{"no":1,"qty":5}]}
        {"code":"b","note":"y","lines":[{"no":1,"qty":3},{"no":2,"qty":4}]}
        {"code":"a","note":"z","lines":[{"no":2,"qty":null}]}
        """;
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE claims (id "
              + Cases.autoId(kind)
              + ", code VARCHAR(5) UNIQUE, note VARCHAR(5))",
          "CREATE TABLE claim_lines (claim_id INT, no INT, qty INT NOT NULL, PRIMARY KEY (claim_id, no), FOREIGN KEY (claim_id) REFERENCES claims (id))");
      Path file = folder.resolve("claims.jsonl");
      assertThat(winnow(db, 1, "load", "--mode", "upsert", Files.writeString(file, claims)))
          .contains("--key");
      winnow(db, 0, "load", "--mode", "upsert", "--key", "claims.code", file);
      winnow(
          db,
          3,
          "load",
          "--mode",
          "upsert",
          "--key",
          "claims.code",
          "-o",
          "maxErrors=0",
          Files.writeString(file, next));

      assertThat(
              db.rows(
                  "SELECT code, COALESCE(note, '-'), no, qty FROM claims JOIN claim_lines ON claim_id = id ORDER BY 1, 3"))
          .containsExactly("a|x|1|1", "b|y|1|3", "b|y|2|4", "c|-|1|5");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL", "SQLITE"})
  void aReplacementIsWholeOrNone(Database kind) throws IOException {
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE p (id "
              + Cases.autoId(kind)
              + ", up INT, FOREIGN KEY (up) REFERENCES p (id))",
          "CREATE TABLE c (pid INT, FOREIGN KEY (pid) REFERENCES p (id) ON DELETE CASCADE)",
          "INSERT INTO p (id, up) VALUES (1, NULL), (2, 1)",
          "INSERT INTO c VALUES (1)");
      Path parents = Files.writeString(folder.resolve("p.csv"), "id\n50\n");
      Path children = Files.writeString(folder.resolve("c.csv"), "pid\n50\n1\n");

      assertThat(winnow(db, 1, "load", "--mode", "replace", parents))
          .contains("would lose their parents");
      winnow(
          db,
          3,
          "load",
          "--mode",
          "replace",
          "-o",
          "maxErrors=0",
          "-o",
          "onStop=commit",
          parents,
          children);
      assertThat(db.rows("SELECT id FROM p JOIN c ON pid = id")).containsExactly("1");

      winnow(db, 0, "load", "--mode", "replace", parents, children);
      db.execute("INSERT INTO p (up) VALUES (NULL)");
      assertThat(db.rows("SELECT id, COALESCE(pid, 0) FROM p LEFT JOIN c ON pid = id ORDER BY 1"))
          .containsExactly("50|50", "51|0");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL"})
  void aTextDumpLoadsIntact(Database kind) throws IOException, SQLException {
    List<String> texts =
        List.of("a\tb", "two\nlines\r\n", "a\rb", "back\\slash\\", "\\N", "\"quoted\"", "");
    Path dump = folder.resolve("copied.txt");
    try (TestDatabase db = kind.create();
        Connection connection = db.connect()) {
      db.execute(
          "CREATE TABLE t (id INT, note TEXT, n INT)",
          "CREATE TABLE copied (id INT, note TEXT, n INT)",
          "INSERT INTO t VALUES (-1, NULL, 1)");
      for (String text : texts) {
        Cases.insert(connection, "t (id, note)", texts.indexOf(text), text);
      }
      if (kind == Database.POSTGRESQL) {
        try (OutputStream out = Files.newOutputStream(dump)) {
          connection.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY t TO STDOUT", out);
        }
      } else {
        Login login = db.login();
        Process mysql =
            new ProcessBuilder(
                    ClientProgram.ofMySql("mysql").toString(),
                    "--no-defaults",
                    "-B",
                    "--host=" + Login.HOST,
                    "--port=" + login.port(),
                    "--user=" + login.user(),
                    "--password=" + login.password(),
                    "--execute=SELECT * FROM t",
                    login.database())
                .redirectOutput(dump.toFile())
                .start();
        assertThat(mysql.onExit().join().exitValue()).isZero();
      }

      winnow(db, 0, "load", dump);

      assertThat(db.rows("SELECT id, note IS NULL, note, n FROM copied ORDER BY id"))
          .hasSize(8)
          .isEqualTo(db.rows("SELECT id, note IS NULL, note, n FROM t ORDER BY id"));
    }
  }

  @Test
  void aListOfJsonFillsAnArray() throws IOException {
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      db.execute("CREATE TABLE t (tags text[], grid int[][])");
      winnow(
          db,
          0,
          "load",
          Files.writeString(
              folder.resolve("t.jsonl"),
              "{\"tags\":[\"a\",\"b \\\"c\\\\\",null,\"NULL\"],\"grid\":[[1],[2]]}\n"));
      assertThat(db.rows("SELECT tags[2], tags[3] IS NULL AND tags[4] = 'NULL', grid[2][1] FROM t"))
          .containsExactly("b \"c\\|t|2");
    }
  }

  /** Saves a copy in which one text has become a number, as a spreadsheet would. */
  private static void mend(Path path, String text, Number value) throws IOException {
    List<Row> rows;
    try (ReadableWorkbook book = new ReadableWorkbook(path.toFile())) {
      rows = book.getFirstSheet().read();
    }
    assertThat(rows.get(0).stream().map(Cell::getText))
        .startsWith("id", "Claim ID", "Amount", "winnow_reason");
    assertThat(rows.get(1).stream().map(Cell::getType)).containsOnly(CellType.STRING);
    try (OutputStream out = Files.newOutputStream(path);
        Workbook book = new Workbook(out, "Test", null)) {
      Worksheet sheet = book.newWorksheet("Mended");
      for (Row row : rows) {
        fill(
            sheet,
            row.getRowNum() - 1,
            row.stream()
                .map(cell -> cell.getText().equals(text) ? value : cell.getText())
                .toArray());
      }
    }
  }

  private static void fill(Worksheet sheet, int row, Object... cells) {
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] instanceof Number number) {
        sheet.value(row, i, number);
      } else {
        sheet.value(row, i, (String) cells[i]);
      }
    }
  }

  private Path rejects() {
    return folder.resolve("rejects.jsonl");
  }

  /** Gives all that it prints. */
  private String winnow(TestDatabase db, int exitCode, Object... words) {
    StringWriter said = new StringWriter();
    StringWriter warned = new StringWriter();
    String[] arguments =
        Stream.concat(
                Stream.of(words), Stream.of("--url", db.url(), "-o", "rejectFile=" + rejects()))
            .map(String::valueOf)
            .toArray(String[]::new);
    int code =
        Winnow.commandLine()
            .setOut(new PrintWriter(said))
            .setErr(new PrintWriter(warned))
            .execute(arguments);
    assertThat(code).as("%s%s", said, warned).isEqualTo(exitCode);
    return said + warned.toString();
  }
}
