package dev.winnow.it.proxy.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An application with an empty database of its own, which it reaches directly or through a proxy.
 */
final class Shop implements AutoCloseable {
  private final Application application;
  private final TestDatabase db;
  private final @Nullable ProxiedDatabase proxy;

  /**
   * Makes the database.
   *
   * @param options the proxy's; null for no proxy
   */
  Shop(Application application, Database kind, @Nullable String options) {
    this.application = application;
    db = kind.create();
    if (onPostgres()) {
      // Migration tools take the schema to be "public", so a schema cannot stand in for a database.
      db.execute("CREATE DATABASE " + db.name());
    }
    proxy = options == null ? null : ProxiedDatabase.undeclaredBefore(db, options);
  }

  private boolean onPostgres() {
    return db.kind() == Database.POSTGRESQL;
  }

  /** The statement that declares a load for one transaction. */
  String scope(int limit) {
    return (onPostgres() ? "SET LOCAL winnow.stopOnErrors = " : "SET @winnow_local_stopOnErrors = ")
        + limit;
  }

  /** The result of a job that must end well. */
  JsonNode run(String job, Object... arguments) {
    JsonNode answer = answer(job, arguments);
    assertThat(answer.get("error")).as("the error of %s", job).isNull();
    return answer.get("result");
  }

  /** The error of a job that must fail. */
  String failure(String job, Object... arguments) {
    JsonNode answer = answer(job, arguments);
    assertThat(answer.get("error")).as("the error of %s", job).isNotNull();
    return answer.get("error").asText().replace(db.name(), "shop");
  }

  private JsonNode answer(String job, Object... arguments) {
    Login login = proxy == null ? db.login() : proxy.login();
    String url =
        "%s://%s:%s@%s:%d/%s"
            .formatted(
                onPostgres() ? "postgresql" : "mysql",
                login.user(),
                login.password(),
                Login.HOST,
                login.port(),
                db.name());
    return application.run(url, job, List.of(arguments));
  }

  /** A job's result, and then what the database holds. */
  List<String> transcript(String job, Object... arguments) throws SQLException {
    List<String> lines = new ArrayList<>();
    run(job, arguments)
        .forEach(
            step -> lines.add(lines.size() + ": " + step.toString().replace(db.name(), "shop")));
    lines.addAll(contents());
    return lines;
  }

  List<JsonNode> rejects() {
    return proxy == null ? List.of() : proxy.rejects();
  }

  /** The rows of a query, read directly, each as its values joined by {@code |}. */
  List<String> rows(String query) throws SQLException {
    String url =
        onPostgres()
            ? db.url()
                .replace("/postgres?", "/" + db.name() + "?")
                .replace("currentSchema=" + db.name(), "currentSchema=public")
            : db.url();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  /** The columns of all tables, and the rows of the shop's own. */
  private List<String> contents() throws SQLException {
    List<String> contents = new ArrayList<>();
    for (String query :
        List.of(
            "SELECT table_name, column_name, data_type, is_nullable FROM information_schema.columns WHERE table_schema IN ('public', '"
                + db.name()
                + "') ORDER BY 1, 2",
            "SELECT id, name FROM products ORDER BY id",
            "SELECT id, code, customer, lines_count FROM orders ORDER BY id",
            "SELECT id, order_id, product_id, label, quantity FROM order_lines ORDER BY id")) {
      contents.addAll(rows(query));
    }
    return contents;
  }

  @Override
  public void close() {
    try (db) {
      if (proxy != null) {
        proxy.close();
      }
      if (onPostgres()) {
        db.execute("DROP DATABASE " + db.name() + " WITH (FORCE)");
      }
    }
  }
}
