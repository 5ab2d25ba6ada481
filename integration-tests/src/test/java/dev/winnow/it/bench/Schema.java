package dev.winnow.it.bench;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The tables that a comparison loads: {@code claims}, and {@code claim_lines} with every kind of
 * constraint.
 */
enum Schema {
  NARROW,
  /** Thirty more columns. */
  WIDE,
  /** Random UUIDs, and lines in no order of their claims. */
  UUID_KEYS,
  /** The same as text. */
  TEXT_KEYS,
  /** A million lines are there already, and the new keys fall among theirs. */
  LARGE,
  /** A trigger refuses the bad rows. */
  TRIGGER;

  static final int CLAIMS = 4_000;
  static final int STORED_IN_LARGE = 1_000_000;
  static final int REFUSED_QUANTITY = 666;

  int extraColumns() {
    return this == WIDE ? 30 : 0;
  }

  boolean randomKeys() {
    return this == UUID_KEYS || this == TEXT_KEYS;
  }

  Object key(int number) {
    if (!randomKeys()) {
      return number;
    }
    UUID key = UUID.nameUUIDFromBytes(BigInteger.valueOf(number).toByteArray());
    return this == TEXT_KEYS ? key.toString() : key;
  }

  void create(TestDatabase db) throws SQLException {
    String key = this == TEXT_KEYS ? "VARCHAR(36)" : this == UUID_KEYS ? "UUID" : "INT";
    String extra =
        IntStream.range(0, extraColumns())
            .mapToObj(i -> ", x" + i + (i % 2 == 0 ? " INT" : " VARCHAR(20)"))
            .collect(Collectors.joining());
    db.execute(
        "CREATE TABLE claims (id " + key + " PRIMARY KEY, name VARCHAR(20) NOT NULL)",
        "CREATE TABLE claim_lines (id "
            + key
            + " PRIMARY KEY, claim_id "
            + key
            + " NOT NULL, qty INT NOT NULL CHECK (qty > 0), note VARCHAR(20) NOT NULL, amount DECIMAL(9,2)"
            + extra
            + ", FOREIGN KEY (claim_id) REFERENCES claims (id))");
    if (this == TRIGGER) {
      db.execute(trigger(db.kind()));
    }
    try (Connection connection = DriverManager.getConnection(Way.tunedUrl(db))) {
      connection.setAutoCommit(false);
      Way.batches(connection, Rows.claims(this));
      for (int from = 0; this == LARGE && from < STORED_IN_LARGE; from += 100_000) {
        Way.batches(connection, Rows.storedLines(from, from + 100_000));
      }
    }
  }

  /** Writes a row to each table, and takes it back. */
  void touch(Connection connection) throws SQLException {
    Cases.insert(connection, "claims", key(-1), "");
    Cases.insert(connection, "claim_lines (id, claim_id, qty, note)", key(-1), key(-1), 1, "");
    connection.rollback();
  }

  /** Takes out what a run has loaded. */
  void clear(TestDatabase db, boolean claimsToo) {
    if (this == LARGE) {
      db.execute("DELETE FROM claim_lines WHERE qty <> " + Rows.STORED_QUANTITY);
    } else if (db.kind() == Database.POSTGRESQL && claimsToo) {
      db.execute("TRUNCATE claims, claim_lines");
    } else {
      db.execute(
          "TRUNCATE TABLE claim_lines", "DELETE FROM claims" + (claimsToo ? "" : " WHERE 1=0"));
    }
    if (db.kind() == Database.POSTGRESQL) {
      db.execute(
          this == LARGE ? "VACUUM ANALYZE claim_lines" : claimsToo ? "SELECT 1" : "ANALYZE claims");
    }
  }

  private static String[] trigger(Database kind) {
    String refused = "NEW.qty = " + REFUSED_QUANTITY;
    String head = "CREATE TRIGGER refuse BEFORE INSERT ON claim_lines FOR EACH ROW ";
    return switch (kind) {
      case H2 -> new String[] {head + "CALL '" + Refusal.class.getName() + "'"};
      case POSTGRESQL ->
          new String[] {
            "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF "
                + refused
                + " THEN RAISE 'no'; END IF; RETURN NEW; END $$",
            head + "EXECUTE FUNCTION refuse()"
          };
      default -> new String[] {head + "IF " + refused + " THEN SIGNAL SQLSTATE '45000'; END IF"};
    };
  }

  /** H2's triggers are classes. */
  public static final class Refusal implements org.h2.api.Trigger {
    @Override
    public void fire(Connection connection, Object[] before, Object[] row) throws SQLException {
      if (row[2].equals(REFUSED_QUANTITY)) {
        throw new SQLException("no", "45000");
      }
    }
  }
}
