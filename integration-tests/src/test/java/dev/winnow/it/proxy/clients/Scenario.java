package dev.winnow.it.proxy.clients;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import java.util.List;

/**
 * What a client does on one connection, up to its first error. The scripts read it as JSON.
 *
 * @param way which of the client's ways to insert it uses
 * @param schema empty except on PostgreSQL
 */
record Scenario(
    String name,
    String way,
    String host,
    int port,
    String user,
    String password,
    String database,
    String schema,
    boolean autoCommit,
    List<Step> steps) {

  static Scenario of(String name, String way, TestDatabase db, int port, List<Step> steps) {
    Login login = db.login();
    return new Scenario(
        name,
        way,
        Login.HOST,
        port,
        login.user(),
        login.password(),
        login.database(),
        db.kind() == Database.POSTGRESQL ? db.name() : "",
        !steps.contains(Step.BEGIN),
        steps);
  }
}
