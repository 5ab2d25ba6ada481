package dev.winnow.it.frameworks.springdata;

import dev.winnow.Reject;
import dev.winnow.WinnowConnection;
import dev.winnow.WinnowListener;
import dev.winnow.WinnowScope;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.annotation.Transactional;

/** An application's one import, on the pool that serves all its other work too. */
class OrderImport {
  private final OrderRepository repository;
  private final DataSource dataSource;
  private final JdbcTemplate jdbc;

  OrderImport(OrderRepository repository, DataSource dataSource) {
    this.repository = repository;
    this.dataSource = dataSource;
    this.jdbc = new JdbcTemplate(dataSource);
  }

  @Transactional(rollbackFor = SQLException.class)
  public List<Reject> importOrders(List<PurchaseOrder> orders) throws SQLException {
    WinnowConnection connection =
        DataSourceUtils.getConnection(dataSource).unwrap(WinnowConnection.class);
    List<Reject> rejects = new ArrayList<>();
    WinnowListener listener = rejects::add;
    connection.addListener(listener);
    try (WinnowScope scope = connection.scope(Map.of("stopOnErrors", 100))) {
      repository.saveAllAndFlush(orders);
    } finally {
      connection.removeListener(listener);
    }
    return rejects;
  }

  @Transactional
  public List<Map<String, Object>> importThroughProxy(List<PurchaseOrder> orders) {
    jdbc.execute("SET LOCAL winnow.stopOnErrors = 100");
    repository.saveAllAndFlush(orders);
    return jdbc.queryForList("SHOW winnow.rejects");
  }

  @Transactional
  public List<Map<String, Object>> importThroughMySqlProxy(List<PurchaseOrder> orders) {
    jdbc.execute("SET @winnow_local_stopOnErrors = 100");
    repository.saveAllAndFlush(orders);
    return jdbc.queryForList("SHOW winnow.rejects");
  }
}
