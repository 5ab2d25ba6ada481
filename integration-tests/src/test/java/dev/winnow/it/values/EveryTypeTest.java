package dev.winnow.it.values;

import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.MYSQL;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.values.Way.Form;
import dev.winnow.it.values.Way.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A table has a column of each type that the database lists, and the database itself says which
 * texts each of them refuses. Every kind of refusal must be one reject that names its column. The
 * ways take turns with plain columns and keys, unless {@code -Dwinnow.allWays=true}.
 */
class EveryTypeTest {
  private static final List<String> TEXTS =
      List.of(
          "a..b",
          "\\xZZ",
          "<a>",
          "Łódź 😀",
          "9".repeat(70),
          "1e999",
          "-1",
          "2024-13-45",
          "2024-01-02 10:00 Europe/Lndon",
          "[2024-02-01,2024-01-01)",
          "[5,1)",
          "{[5,1)}",
          "{a..b}",
          "{abcd}",
          "(1,abcd)",
          "a b=>",
          "a.b.c.d",
          "a.b",
          "0101",
          "$.a ? (",
          "[".repeat(200),
          "1");

  private static final List<String> BYTES =
      List.of("", "\377", "\377".repeat(40), "\1<a>..", "\0\0\0\1" + "\177".repeat(12));

  private static final String POSTGRESQL_TYPES =
      """
      SELECT format_type(oid, -1) FROM pg_type
      WHERE typtype IN ('b', 'r', 'm', 'd', 'e') AND typname !~ '^_'
        AND typnamespace IN ('pg_catalog'::regnamespace, current_schema::regnamespace)
      ORDER BY oid
      """;

  @TempDir Path folder;
  private TestDatabase db;
  private final Map<String, String> types = new LinkedHashMap<>();

  /** Rows with one value each, and the rejects that they must give. */
  private record Sample(List<List<String>> rows, List<String> rejects, List<String> stored) {}

  @ParameterizedTest
  @EnumSource(names = "HSQLDB", mode = EnumSource.Mode.EXCLUDE)
  void oneBadValueIsOneReject(Database kind) throws Exception {
    try (TestDatabase fresh = kind.create()) {
      db = fresh;
      createTables();
      List<String> problems = new ArrayList<>();
      Sample texts = sample(new Way(Form.BATCH, false, ""), TEXTS);
      assertThat(texts.rejects()).hasSizeGreaterThan(kind == SQLITE ? 2 : types.size() / 2);
      int turn = 0;
      for (Way way : Way.all(kind)) {
        // MySQL takes a prepared statement's text for a vector, and not a literal.
        check(
            way,
            turn++,
            way.vendorOptions().contains("ServerPrep") ? sample(way, TEXTS) : texts,
            problems);
      }
      if (kind == POSTGRESQL) {
        dropTypesWithoutBinaryForm();
        Way binary = new Way(Form.BINARY_COPY, true, "");
        check(binary, 0, sample(binary, BYTES), problems);
      }
      assertThat(problems).isEmpty();
    }
  }

  private void check(Way way, int turn, Sample sample, List<String> problems) throws IOException {
    List<String> columns = new ArrayList<>(List.of("id"));
    columns.addAll(types.keySet());
    List<String> tables = List.of("keyed", "plain");
    for (String table :
        Boolean.getBoolean("winnow.allWays") ? tables : List.of(tables.get(turn % 3 / 2))) {
      db.execute("DELETE FROM " + table);
      String where = way + " into " + table + ": ";
      try {
        List<String> rejects =
            Way.numbersAndFields(way.load(db, new Rows(table, columns, sample.rows()), folder));
        if (!rejects.equals(sample.rejects())) {
          problems.add(
              where
                  + without(rejects, sample.rejects())
                  + " for "
                  + without(sample.rejects(), rejects));
        } else if (!db.rows("SELECT id FROM " + table + " ORDER BY id").equals(sample.stored())) {
          problems.add(where + "other rows are stored");
        }
      } catch (SQLException failure) {
        problems.add(where + failure.getSQLState() + " " + failure);
      }
    }
  }

  private static List<String> without(List<String> all, List<String> some) {
    return all.stream().filter(each -> !some.contains(each)).toList();
  }

  /** For each column, a value for each error that it gives, and then a good row. */
  private Sample sample(Way way, List<String> candidates) throws SQLException, IOException {
    Sample sample = new Sample(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    try (Connection direct = DriverManager.getConnection(db.url(way.vendorOptions()))) {
      int position = 0;
      for (String column : types.keySet()) {
        position++;
        Set<String> seen = new HashSet<>();
        for (String value : candidates) {
          try {
            Rows one = new Rows("plain", List.of("id", column), List.of(List.of("0", value)));
            way.send(direct, db.kind(), one, folder);
          } catch (SQLException refusal) {
            if (seen.add(refusal.getSQLState() + refusal.getErrorCode())) {
              sample.rejects().add(add(sample, position, value) + " " + column);
            }
          }
        }
        sample.stored().add(add(sample, position, null));
      }
    }
    return sample;
  }

  private String add(Sample sample, int position, String value) {
    List<String> row = new ArrayList<>(Collections.nCopies(types.size() + 1, null));
    row.set(0, Integer.toString(sample.rows().size() + 1));
    row.set(position, value);
    sample.rows().add(row);
    return row.get(0);
  }

  private void createTables() throws SQLException {
    String options = db.kind() == SQLITE ? " STRICT" : "";
    List<String> plain = new ArrayList<>(List.of("id INT"));
    List<String> keyed = new ArrayList<>(List.of("id INT PRIMARY KEY"));
    try (Connection direct = db.connect()) {
      for (String type : candidateTypes(direct)) {
        String column = ("c_" + type).toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
        String definition = column + " " + type + (db.kind() == SQLITE ? "" : " NULL");
        boolean unique = takes(direct, definition + " UNIQUE)" + options);
        if (!types.containsKey(column) && (unique || takes(direct, definition + ")" + options))) {
          types.put(column, type);
          plain.add(definition);
          keyed.add(definition + (unique ? " UNIQUE" : ""));
        }
      }
    }
    db.execute(
        "CREATE TABLE plain (" + String.join(", ", plain) + ")" + options,
        "CREATE TABLE keyed (" + String.join(", ", keyed) + ")" + options);
  }

  private void dropTypesWithoutBinaryForm() {
    for (String column :
        db.rows(
            "SELECT attname FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = 'plain'::regclass AND typreceive = 0")) {
      types.remove(column);
      db.execute("ALTER TABLE plain DROP " + column, "ALTER TABLE keyed DROP " + column);
    }
  }

  private static boolean takes(Connection direct, String rest) {
    try {
      Cases.run(direct, "CREATE TEMPORARY TABLE trial (" + rest, "DROP TABLE trial");
      return true;
    } catch (SQLException notInThisVersion) {
      return false;
    }
  }

  private List<String> candidateTypes(Connection direct) throws SQLException {
    List<String> names = new ArrayList<>();
    if (db.kind() == POSTGRESQL) {
      db.rows(
              "SELECT name FROM pg_available_extensions WHERE installed_version IS NULL AND name IN ('ltree', 'hstore', 'cube', 'seg', 'citext')")
          .forEach(name -> db.execute("CREATE EXTENSION " + name));
      db.execute(
          "CREATE TYPE mood AS ENUM ('ok')",
          "CREATE TYPE pair AS (n int, s varchar(3))",
          "CREATE DOMAIN span AS int4range");
      names.addAll(db.rows(POSTGRESQL_TYPES));
      names.addAll(
          List.of(
              "pair",
              "int[]",
              "ltree[]",
              "varchar(3)[]",
              "varchar(3)",
              "bit(3)",
              "varbit(3)",
              "numeric(3,1)"));
      return names;
    }
    try (ResultSet listed = direct.getMetaData().getTypeInfo()) {
      while (listed.next()) {
        String name = listed.getString("TYPE_NAME");
        names.add(
            name.matches("ENUM|SET")
                ? name + "('ok')"
                : name.matches("VARCHAR|VARBINARY|.* VARYING") ? name + "(9)" : name);
      }
    }
    if (db.kind() == MYSQL || db.kind() == MARIADB) {
      // These servers have no catalog of types, and their clients leave some out.
      String more =
          "JSON YEAR UUID INET4 INET6 VECTOR(2) GEOMETRY POINT LINESTRING POLYGON MULTIPOINT MULTILINESTRING MULTIPOLYGON GEOMETRYCOLLECTION";
      names.addAll(List.of(more.split(" ")));
      for (String charset : List.of("latin1", "ascii", "utf8", "ucs2", "sjis")) {
        names.add("VARCHAR(9) CHARACTER SET " + charset);
      }
    } else if (db.kind() == Database.H2) {
      names.addAll(List.of("INT ARRAY", "ROW(n INT)", "GEOMETRY(POINT)", "NUMERIC(3,1)"));
    }
    return names;
  }
}
