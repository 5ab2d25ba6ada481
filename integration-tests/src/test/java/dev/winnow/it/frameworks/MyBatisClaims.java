package dev.winnow.it.frameworks;

import dev.winnow.it.frameworks.Claim.Line;
import dev.winnow.it.frameworks.MyBatisMapper.NewClaim;
import java.util.List;
import java.util.function.BiConsumer;
import javax.sql.DataSource;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;

/** Inserts claims with MyBatis, each call in one session and one transaction. */
final class MyBatisClaims {
  private MyBatisClaims() {}

  static void batchWithAssignedKeys(String url, List<Claim> claims) {
    inSession(
        url,
        ExecutorType.BATCH,
        (session, mapper) -> {
          for (Claim claim : claims) {
            mapper.insertClaim(claim);
            claim.lines().forEach(line -> mapper.insertLine(claim.id(), line));
          }
        });
  }

  static void batchWithGeneratedKeys(String url, List<Claim> claims) {
    List<NewClaim> parents = claims.stream().map(NewClaim::new).toList();
    inSession(
        url,
        ExecutorType.BATCH,
        (session, mapper) -> {
          parents.forEach(mapper::insertForKey);
          session.flushStatements();
          for (int i = 0; i < claims.size(); i++) {
            for (Line line : claims.get(i).lines()) {
              mapper.insertLine(parents.get(i).id, line);
            }
          }
        });
  }

  static void foreachWithGeneratedKeys(String url, List<Claim> claims) {
    List<NewClaim> parents = claims.stream().map(NewClaim::new).toList();
    inSession(
        url,
        ExecutorType.SIMPLE,
        (session, mapper) -> {
          mapper.insertAllForKeys(parents);
          for (int i = 0; i < claims.size(); i++) {
            mapper.insertLines(parents.get(i).id, claims.get(i).lines());
          }
        });
  }

  static void rowByRowWithGeneratedKeys(String url, List<Claim> claims) {
    rowByRow(url, claims, MyBatisMapper::insertForKey);
  }

  static void rowByRowWithSelectKey(String url, List<Claim> claims) {
    rowByRow(url, claims, MyBatisMapper::insertAndSelectKey);
  }

  static void lastKeyInsideTheLinesInsert(String url, List<Claim> claims) {
    inSession(
        url,
        ExecutorType.BATCH,
        (session, mapper) -> {
          for (Claim claim : claims) {
            mapper.insertForKey(new NewClaim(claim));
            claim.lines().forEach(mapper::insertLineUnderLastKey);
          }
        });
  }

  static void inSession(String url, ExecutorType type, BiConsumer<SqlSession, MyBatisMapper> work) {
    DataSource source = new UnpooledDataSource("dev.winnow.WinnowDriver", url, null);
    Configuration configuration =
        new Configuration(new Environment("claims", new JdbcTransactionFactory(), source));
    configuration.setDatabaseId(url.startsWith("jdbc:winnow:mysql:") ? "MYSQL" : "POSTGRESQL");
    configuration.addMapper(MyBatisMapper.class);
    try (SqlSession session =
        new SqlSessionFactoryBuilder().build(configuration).openSession(type)) {
      work.accept(session, session.getMapper(MyBatisMapper.class));
      session.commit();
    }
  }

  private static void rowByRow(
      String url, List<Claim> claims, BiConsumer<MyBatisMapper, NewClaim> insertParent) {
    inSession(
        url,
        ExecutorType.SIMPLE,
        (session, mapper) -> {
          for (Claim claim : claims) {
            NewClaim parent = new NewClaim(claim);
            insertParent.accept(mapper, parent);
            claim.lines().forEach(line -> mapper.insertLine(parent.id, line));
          }
        });
  }
}
