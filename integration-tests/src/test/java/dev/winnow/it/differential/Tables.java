package dev.winnow.it.differential;

import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;

import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The tables that scripts work on. All but the log have the columns id, name and ref. */
final class Tables {
  /** A name at which the trigger of {@code audited} fails, with an error that is no row's. */
  static final String FATAL = "fatal";

  /** Scripts make, change and drop this table. */
  static final String EXTRA = "extra";

  static final String COLUMNS = "(id INT PRIMARY KEY, name VARCHAR(20), ref INT)";

  private final TestDatabase db;
  // Parents first.
  private final List<String> names = new ArrayList<>();

  Tables(TestDatabase db) {
    this.db = db;
    String serial = "(id " + Cases.autoId(db.kind()) + ", name VARCHAR(20), ref INT)";
    create("parents", COLUMNS);
    create("children", childOf("parents", ""));
    create("serials", serial);
    create("serial_lines", childOf("serials", ""));
    create("audited", COLUMNS);
    create("log", "(entry VARCHAR(60))");
    if (db.kind() == POSTGRESQL || db.kind() == SQLITE) {
      create("late_children", childOf("parents", " DEFERRABLE INITIALLY DEFERRED"));
    }
    db.execute("CREATE VIEW parent_view AS SELECT id, name, ref FROM parents");
    switch (db.kind()) {
      case POSTGRESQL -> addForPostgres();
      case MYSQL, MARIADB -> addForMySql();
      case SQLITE -> addForSqlite();
      default -> {}
    }
  }

  private static String childOf(String parent, String timing) {
    return "(id INT PRIMARY KEY, name VARCHAR(20), ref INT, FOREIGN KEY (ref) REFERENCES %s (id)%s)"
        .formatted(parent, timing);
  }

  private void create(String name, String definition) {
    db.execute("CREATE TABLE " + name + " " + definition);
    names.add(name);
  }

  private void addForPostgres() {
    create("counted", COLUMNS);
    create("parted", COLUMNS + " PARTITION BY RANGE (id)");
    db.execute(
        "CREATE TABLE parted_low PARTITION OF parted FOR VALUES FROM (0) TO (100)",
        "CREATE TABLE parted_high PARTITION OF parted DEFAULT");
    create("parted_lines", childOf("parted", ""));
    db.execute(
        """
        CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          RAISE NOTICE 'row %', NEW.id;
          IF NEW.name = 'fatal' THEN RAISE 'out of order' USING ERRCODE = '55000'; END IF;
          INSERT INTO log VALUES ('row ' || NEW.id);
          RETURN NEW;
        END $$""",
        "CREATE TRIGGER audit BEFORE INSERT ON audited FOR EACH ROW EXECUTE FUNCTION audit()",
        """
        CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          RAISE NOTICE 'statement of %', (SELECT count(*) FROM fresh);
          INSERT INTO log SELECT 'statement of ' || count(*) FROM fresh;
          RETURN NULL;
        END $$""",
        "CREATE TRIGGER tally AFTER INSERT ON counted REFERENCING NEW TABLE AS fresh"
            + " FOR EACH STATEMENT EXECUTE FUNCTION tally()");
  }

  private void addForMySql() {
    create("parted", COLUMNS + " PARTITION BY HASH (id) PARTITIONS 2");
    db.execute(
        """
        CREATE TRIGGER audit BEFORE INSERT ON audited FOR EACH ROW BEGIN
          IF NEW.name = 'fatal' THEN SIGNAL SQLSTATE '55000'; END IF;
          INSERT INTO log VALUES (CONCAT('row ', NEW.id));
        END""");
  }

  private void addForSqlite() {
    db.execute(
        """
        CREATE TRIGGER audit BEFORE INSERT ON audited BEGIN
          SELECT abs(-9223372036854775807 - (NEW.name = 'fatal'));
          INSERT INTO log VALUES ('row ' || NEW.id);
        END""",
        """
        CREATE TRIGGER pass_on INSTEAD OF INSERT ON parent_view BEGIN
          INSERT INTO parents VALUES (NEW.id, NEW.name, NEW.ref);
        END""");
  }

  /** Leaves the rows 1 to 3 in each table whose stored rows scripts name, and no others. */
  void reset() {
    db.execute("DROP TABLE IF EXISTS " + EXTRA);
    for (int i = names.size() - 1; i >= 0; i--) {
      db.execute("DELETE FROM " + names.get(i));
    }
    for (String parent : List.of("parents", "serials", "parted", "audited")) {
      if (names.contains(parent)) {
        db.execute("INSERT INTO " + parent + " VALUES (1, 'a', 0), (2, 'b', 0), (3, 'c', 0)");
      }
    }
    switch (db.kind()) {
      case POSTGRESQL -> db.execute("SELECT setval('serials_id_seq', 3)");
      case MYSQL, MARIADB -> db.execute("ALTER TABLE serials AUTO_INCREMENT = 4");
      case H2 -> db.execute("ALTER TABLE serials ALTER COLUMN id RESTART WITH 4");
      default -> {}
    }
  }

  /**
   * What another session sees. A transaction may have locked {@link #EXTRA}, so that is left out.
   */
  List<String> committed() {
    return db
        .rows(
            names.stream()
                .map(
                    name ->
                        "SELECT '%s', %s FROM %1$s"
                            .formatted(name, name.equals("log") ? "0, entry, 0" : "id, name, ref"))
                .collect(Collectors.joining(" UNION ALL ")))
        .stream()
        .sorted()
        .toList();
  }

  /** The rows of {@link #EXTRA}, once the script's connection is closed. */
  List<String> extra() {
    db.execute("CREATE TABLE IF NOT EXISTS " + EXTRA + " (id INT, absent INT)");
    return db.rows("SELECT * FROM " + EXTRA + " ORDER BY id");
  }
}
