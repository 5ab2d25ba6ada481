package dev.winnow.it.proxy.postgres;

import dev.winnow.it.proxy.NeighbourCases;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

class PostgresNeighboursTest extends NeighbourCases {
  PostgresNeighboursTest() {
    super(Database.POSTGRESQL);
  }

  @Override
  protected Raw logIn(Login login) throws IOException {
    RawClient client = RawClient.loggedIn(login);
    return new Raw(client.socket, () -> client.until("Z").toString());
  }

  @Override
  protected byte[] query(String sql) throws IOException {
    return RawClient.encode('Q', sql.length() + 1 + Integer.BYTES, sql);
  }

  @Override
  protected void stream(Connection client, InputStream lines) throws IOException, SQLException {
    client.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY t FROM STDIN", lines);
  }
}
