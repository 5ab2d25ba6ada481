package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.frameworks.MyBatisMapper.NewClaim;
import dev.winnow.it.servers.Database;
import java.util.List;
import org.apache.ibatis.session.ExecutorType;
import org.junit.jupiter.api.Test;

class MyBatisTest extends DirtyLoadCases {
  MyBatisTest(Database kind) {
    super(kind, org.apache.ibatis.exceptions.PersistenceException.class);
  }

  static List<LoadMethod> loadMethods() {
    return List.of(
        new LoadMethod("BATCH, assigned keys", Keys.ASSIGNED, MyBatisClaims::batchWithAssignedKeys),
        new LoadMethod(
            "BATCH, generated keys", Keys.GENERATED, MyBatisClaims::batchWithGeneratedKeys),
        new LoadMethod(
            "foreach, generated keys", Keys.GENERATED, MyBatisClaims::foreachWithGeneratedKeys),
        new LoadMethod(
            "row by row, generated keys", Keys.GENERATED, MyBatisClaims::rowByRowWithGeneratedKeys),
        new LoadMethod(
            "row by row, @SelectKey", Keys.GENERATED, MyBatisClaims::rowByRowWithSelectKey),
        new LoadMethod(
            "last key in the SQL", Keys.GENERATED, MyBatisClaims::lastKeyInsideTheLinesInsert));
  }

  @Test
  void aSkippedRowCountsAsNoneAndGetsANegativeKey() {
    createClaimTables(Keys.GENERATED);
    db.execute("INSERT INTO claims (reference) VALUES ('A')");
    NewClaim byGeneratedKeys = new NewClaim(Claim.of(0, "A"));
    NewClaim bySelectKey = new NewClaim(Claim.of(0, "A"));

    MyBatisClaims.inSession(
        url(""),
        ExecutorType.SIMPLE,
        (session, mapper) -> {
          assertThat(mapper.insertForKey(byGeneratedKeys)).isZero();
          assertThat(mapper.insertAndSelectKey(bySelectKey)).isZero();
          assertThat(
                  mapper.insertAllForKeys(
                      List.of(new NewClaim(Claim.of(0, "A")), new NewClaim(Claim.of(0, "B")))))
              .isOne();
        });

    assertThat(byGeneratedKeys.id).isNegative();
    assertThat(bySelectKey.id).isNotNull().isNotIn(ids("claims"));
  }
}
