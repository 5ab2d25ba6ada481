package dev.winnow.it.frameworks;

import static dev.winnow.it.frameworks.JooqTables.CLAIMS;
import static dev.winnow.it.frameworks.JooqTables.LINES;

import dev.winnow.it.frameworks.Claim.Line;
import dev.winnow.it.frameworks.JooqTables.ClaimRecord;
import dev.winnow.it.frameworks.JooqTables.LineRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jooq.CloseableDSLContext;
import org.jooq.DSLContext;
import org.jooq.TableRecord;
import org.jooq.impl.DSL;

/** Inserts claims with jOOQ, each call in one transaction. jOOQ detects the dialect itself. */
final class JooqClaims {
  private JooqClaims() {}

  /** jOOQ regroups the records: all claims, then all lines. */
  static void batchInsert(String url, List<Claim> claims) {
    inTransaction(url, jooq -> jooq.batchInsert(records(jooq, claims)).execute());
  }

  /** One plain statement takes the inserts into both tables, with their values inlined. */
  static void batchOfQueries(String url, List<Claim> claims) {
    inTransaction(
        url,
        jooq ->
            jooq.batch(
                    records(jooq, claims).stream()
                        .map(record -> jooq.insertInto(record.getTable()).set(record))
                        .toList())
                .execute());
  }

  static void store(String url, List<Claim> claims) {
    inTransaction(
        url,
        jooq -> {
          for (Claim claim : claims) {
            ClaimRecord parent = recordOf(jooq, claim);
            parent.store();
            claim.lines().forEach(line -> recordOf(jooq, line, parent.get(CLAIMS.id)).store());
          }
        });
  }

  static void returning(String url, List<Claim> claims) {
    inTransaction(
        url,
        jooq -> {
          for (Claim claim : claims) {
            Integer key =
                jooq.insertInto(CLAIMS)
                    .set(CLAIMS.reference, claim.reference())
                    .returning(CLAIMS.id)
                    .fetchOne(CLAIMS.id);
            jooq.batchInsert(claim.lines().stream().map(line -> recordOf(jooq, line, key)).toList())
                .execute();
          }
        });
  }

  static void inTransaction(String url, Consumer<DSLContext> work) {
    try (CloseableDSLContext jooq = DSL.using(url)) {
      jooq.transaction(transaction -> work.accept(transaction.dsl()));
    }
  }

  static ClaimRecord recordOf(DSLContext jooq, Claim claim) {
    return jooq.newRecord(CLAIMS).with(CLAIMS.reference, claim.reference());
  }

  private static LineRecord recordOf(DSLContext jooq, Line line, Integer claimId) {
    return jooq.newRecord(LINES)
        .with(LINES.claimId, claimId)
        .with(LINES.label, line.label())
        .with(LINES.productId, line.productId())
        .with(LINES.amount, line.amount());
  }

  private static List<TableRecord<?>> records(DSLContext jooq, List<Claim> claims) {
    List<TableRecord<?>> records = new ArrayList<>();
    for (Claim claim : claims) {
      records.add(recordOf(jooq, claim).with(CLAIMS.id, claim.id()));
      for (Line line : claim.lines()) {
        records.add(recordOf(jooq, line, claim.id()).with(LINES.id, line.id()));
      }
    }
    return records;
  }
}
