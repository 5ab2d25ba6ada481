package dev.winnow.it.differential;

import dev.winnow.it.servers.Database;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** A connection that runs a script, and notes all that a program could learn from it. */
final class Client implements AutoCloseable {
  /**
   * One answer.
   *
   * @param step the kind of step that asked
   * @param aspect what was asked, without values
   * @param call what was sent for it; empty if it only looks at an earlier call's outcome
   */
  record Observation(String step, String aspect, String call, String answer) {}

  interface Question {
    Object ask() throws SQLException, IOException;
  }

  interface Order {
    void run() throws SQLException;
  }

  private final Connection connection;
  private final Route route;
  private final Tables tables;
  private final List<Observation> observations = new ArrayList<>();

  private Statement shared;
  private String step = "";
  private boolean begunByText;
  // An error of MySQL's does not tell the state of the transaction.
  private boolean stateTold = true;

  Client(Connection connection, Route route, Tables tables) {
    this.connection = connection;
    this.route = route;
    this.tables = tables;
  }

  Connection connection() {
    return connection;
  }

  /** The statement that a script uses again and again. */
  Statement shared() throws SQLException {
    shared = shared == null || shared.isClosed() ? connection.createStatement() : shared;
    return shared;
  }

  Route route() {
    return route;
  }

  List<Observation> observations() {
    return observations;
  }

  void run(Step next) throws SQLException {
    step = next.kind();
    next.action().run(this);
    if (!KnownDifference.WARNINGS_OF_ONE_STATEMENT.appliesTo(route)) {
      look("connection's warnings", connection::getWarnings);
    }
    connection.clearWarnings();
    look("auto-commit", connection::getAutoCommit);
    look("transaction", this::transaction);
  }

  /** Makes a call, and says whether it succeeded. */
  boolean call(String aspect, String sent, Question call) {
    String answer;
    boolean succeeded = false;
    try {
      answer = Answers.of(call.ask());
      succeeded = true;
    } catch (SQLException | IOException | RuntimeException failure) {
      answer = Answers.ofFailure(failure);
    }
    observations.add(new Observation(step, aspect, sent, answer));
    return succeeded;
  }

  /** The same for a statement. */
  boolean send(String aspect, String sent, Question call) {
    stateTold = call(aspect, sent, call);
    return stateTold;
  }

  boolean order(String name, Order order) {
    return call(
        name,
        name,
        () -> {
          order.run();
          return "done";
        });
  }

  void look(String aspect, Question question) {
    call(aspect, "", question);
  }

  void lookFromOutside() {
    look("committed rows", tables::committed);
  }

  boolean execute(String sql) throws SQLException {
    Statement statement = shared();
    boolean succeeded =
        send(
            "execute",
            sql,
            () -> {
              List<String> results = Answers.results(statement, statement.execute(sql));
              boolean counts =
                  !KnownDifference.SQLITE_CLIENT.appliesTo(route)
                      || sql.matches("(INSERT|UPDATE|DELETE|SELECT).*");
              return counts ? results : "done";
            });
    look("warnings", statement::getWarnings);
    return succeeded;
  }

  boolean inTransaction() throws SQLException {
    return begunByText || !connection.getAutoCommit();
  }

  void beginByText() throws SQLException {
    if (!inTransaction()) {
      begunByText = execute("BEGIN");
    }
  }

  /** Ends the transaction as it was begun. */
  void end(boolean commit) throws SQLException {
    if (begunByText) {
      execute(commit ? "COMMIT" : "ROLLBACK");
    } else if (commit) {
      order("commit", connection::commit);
    } else {
      order("rollback", connection::rollback);
    }
    begunByText = false;
  }

  void setAutoCommit(boolean on) throws SQLException {
    if (begunByText) {
      end(true);
    }
    order("setAutoCommit(" + on + ")", () -> connection.setAutoCommit(on));
  }

  /** As the server has last told its client. */
  private Object transaction() throws SQLException {
    boolean eitherWay =
        !connection.getAutoCommit() && KnownDifference.START_OF_TRANSACTION.appliesTo(route);
    if (route.on(Database.POSTGRESQL)) {
      TransactionState state = connection.unwrap(BaseConnection.class).getTransactionState();
      return eitherWay && state != TransactionState.FAILED ? "sound" : state;
    }
    if (!route.onMySqlFamily() || !stateTold || eitherWay) {
      return "not told";
    }
    return route.on(Database.MYSQL)
        ? connection
            .unwrap(com.mysql.cj.jdbc.JdbcConnection.class)
            .getSession()
            .getServerSession()
            .inTransactionOnServer()
        : (connection.unwrap(org.mariadb.jdbc.Connection.class).getContext().getServerStatus() & 1)
            == 1;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
