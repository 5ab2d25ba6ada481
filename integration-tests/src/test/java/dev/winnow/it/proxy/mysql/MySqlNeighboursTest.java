package dev.winnow.it.proxy.mysql;

import com.mysql.cj.jdbc.JdbcStatement;
import dev.winnow.it.proxy.NeighbourCases;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;

class MySqlNeighboursTest extends NeighbourCases {
  MySqlNeighboursTest() {
    super(Database.MYSQL);
  }

  @Override
  protected Raw logIn(Login login) throws Exception {
    RawClient client = new RawClient(login);
    return new Raw(
        client.socket,
        () -> {
          client.packets.sequence(1);
          return client.answer();
        });
  }

  @Override
  protected byte[] query(String sql) {
    return new PayloadBuilder().number(sql.length() + 1, 4).number(0x03, 1).ascii(sql).build();
  }

  @Override
  protected void stream(Connection client, InputStream lines) throws SQLException {
    JdbcStatement statement = client.createStatement().unwrap(JdbcStatement.class);
    statement.setLocalInfileInputStream(lines);
    statement.execute("LOAD DATA LOCAL INFILE 'lines' INTO TABLE t");
  }
}
