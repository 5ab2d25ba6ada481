package dev.winnow.examples.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.jdbc.JdbcDialects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which dialect Spark picks, with nothing but Winnow's service file to tell it. */
class DialectChoiceTest {
  @ParameterizedTest
  @CsvSource({
    "jdbc:winnow:mysql://db/claims?run=a, jdbc:mysql://db/claims, MySQLDialect",
    "JDBC:Winnow:MySQL://db/claims, jdbc:mysql://db/claims, MySQLDialect",
    "jdbc:winnow:mariadb://db/claims, jdbc:mysql://db/claims, MySQLDialect",
    "jdbc:winnow:postgresql://db/claims, jdbc:postgresql://db/claims, PostgresDialect",
    "jdbc:winnow:h2:mem:claims, jdbc:h2:mem:claims, H2Dialect",
    "jdbc:winnow:oracle:thin:@db/claims, jdbc:oracle:thin:@db/claims, OracleDialect",
    "jdbc:winnow:sqlserver://db, jdbc:sqlserver://db, MsSqlServerDialect"
  })
  void aWinnowUrlInheritsTheVendorsDialectWhichKeepsItsOwnUrl(
      String winnowUrl, String vendorUrl, String name) {
    JdbcDialect winnow = JdbcDialects.get(winnowUrl);
    JdbcDialect vendor = JdbcDialects.get(vendorUrl);

    assertThat(vendor.getClass().getName()).isEqualTo("org.apache.spark.sql.jdbc." + name);
    assertThat(winnow.getClass()).hasSuperclass(vendor.getClass());
    assertThat(winnow.getClass().getDeclaredMethods())
        .extracting(Method::getName)
        .containsExactlyInAnyOrder("canHandle", "equals", "canEqual");
    // Either may be registered first, and would be dropped for an equal one.
    assertThat(winnow).isNotEqualTo(vendor);
    assertThat(vendor).isNotEqualTo(winnow);
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:mariadb://db/claims", "jdbc:winnow:sqlite:claims.db"})
  void otherUrlsKeepSparksDefault(String url) {
    assertThat(JdbcDialects.get(url)).isSameAs(JdbcDialects.get("jdbc:unknown:"));
  }
}
