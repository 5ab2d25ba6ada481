package dev.winnow.it.frameworks;

import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.WinnowScope;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.annotation.Transactional;

/** An application's one import, on the pool that serves all its other work too. */
class ClaimImport {
  private final DataSource dataSource;
  private final SpringClaims loader;

  ClaimImport(DataSource dataSource) {
    this.dataSource = dataSource;
    this.loader = new SpringClaims(dataSource);
  }

  @Transactional
  public Report importClaims(List<Claim> claims) throws SQLException {
    WinnowConnection connection =
        DataSourceUtils.getConnection(dataSource).unwrap(WinnowConnection.class);
    try (WinnowScope scope = connection.scope(Map.of("stopOnErrors", 100, "job", "claims"))) {
      loader.claimByClaim(claims);
      return scope.report();
    }
  }
}
