package dev.winnow.it.frameworks;

import static dev.winnow.it.support.Cases.row;

import dev.winnow.it.frameworks.Claim.Line;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.namedparam.SqlParameterSource;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.jdbc.support.KeyHolder;
import org.springframework.transaction.support.TransactionTemplate;

/** Inserts claims with Spring's JDBC classes, in the caller's transaction if there is one. */
final class SpringClaims {
  static final String INSERT_CLAIM = "INSERT INTO claims (id, reference) VALUES (?, ?)";
  static final String INSERT_LINE =
      "INSERT INTO claim_lines (id, claim_id, label, product_id, amount) VALUES (?, ?, ?, ?, ?)";

  private final JdbcTemplate jdbc;

  SpringClaims(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  SpringClaims(DataSource source) {
    this(new JdbcTemplate(source));
  }

  static void inTransaction(DataSource source, Consumer<SpringClaims> work) {
    new TransactionTemplate(new JdbcTransactionManager(source))
        .executeWithoutResult(status -> work.accept(new SpringClaims(source)));
  }

  void tableByTable(List<Claim> claims) {
    insertClaims(claims);
    insertLines(Claim.linesOf(claims));
  }

  void claimByClaim(List<Claim> claims) {
    for (Claim claim : claims) {
      insertClaim(claim);
      insertLines(claim.lines());
    }
  }

  void withBatchKeyHolder(List<Claim> claims) {
    KeyHolder keys = new GeneratedKeyHolder();
    new NamedParameterJdbcTemplate(jdbc)
        .batchUpdate(
            "INSERT INTO claims (reference) VALUES (:reference)",
            claims.stream()
                .map(claim -> new MapSqlParameterSource("reference", claim.reference()))
                .toArray(SqlParameterSource[]::new),
            keys,
            new String[] {"id"});
    for (int i = 0; i < claims.size(); i++) {
      insertLinesUnder(keys.getKeyList().get(i).values().iterator().next(), claims.get(i));
    }
  }

  void withSimpleJdbcInsert(List<Claim> claims) {
    SimpleJdbcInsert insert =
        new SimpleJdbcInsert(jdbc)
            .withTableName("claims")
            .usingColumns("reference")
            .usingGeneratedKeyColumns("id");
    for (Claim claim : claims) {
      insertLinesUnder(insert.executeAndReturnKey(Map.of("reference", claim.reference())), claim);
    }
  }

  int insertClaim(Claim claim) {
    return jdbc.update(INSERT_CLAIM, claim.id(), claim.reference());
  }

  int[] insertClaims(List<Claim> claims) {
    return jdbc.batchUpdate(
        INSERT_CLAIM, claims.stream().map(claim -> row(claim.id(), claim.reference())).toList());
  }

  void insertLines(List<Line> lines) {
    jdbc.batchUpdate(
        INSERT_LINE, lines.stream().map(line -> values(line, line.claimId())).toList());
  }

  private void insertLinesUnder(Object key, Claim claim) {
    jdbc.batchUpdate(INSERT_LINE, claim.lines().stream().map(line -> values(line, key)).toList());
  }

  static Object[] values(Line line, Object claimId) {
    return row(line.id(), claimId, line.label(), line.productId(), line.amount());
  }
}
