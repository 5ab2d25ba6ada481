package dev.winnow.it.differential;

import dev.winnow.it.support.Cases;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;

/**
 * One use of a JDBC statement, and a look at all that it then offers.
 *
 * @param sql with a question mark for each parameter
 * @param rounds the statement runs once for each
 * @param thenMisused whether it and its results are used after they are closed
 */
record Call(String sql, boolean prepared, Keys keys, List<Round> rounds, boolean thenMisused) {
  enum Method {
    EXECUTE,
    UPDATE,
    LARGE_UPDATE,
    QUERY,
    BATCH,
    LARGE_BATCH;

    boolean batch() {
      return this == BATCH || this == LARGE_BATCH;
    }
  }

  /** How generated keys are asked for. */
  enum Keys {
    NONE,
    GENERATED,
    NAMES,
    INDEXES
  }

  /**
   * @param parameters those of each entry of a batch, or else of the one execution
   */
  record Round(
      Method method, List<List<Object>> parameters, boolean readsKeys, boolean readsWarnings) {}

  private static final String[] KEY_NAMES = {"id"};
  private static final int[] KEY_INDEXES = {1};

  /** Says whether every round succeeded. */
  boolean run(Client client) throws SQLException {
    Statement[] made = new Statement[1];
    if (!prepared) {
      made[0] = thenMisused ? client.connection().createStatement() : client.shared();
    } else if (!client.call("prepare", sql, () -> (made[0] = prepare(client)) != null)) {
      return false;
    }
    Statement statement = made[0];
    boolean succeeded = true;

    for (Round round : rounds) {
      String aspect = (prepared ? "prepared " : "") + round.method();
      String sent =
          "%s, keys %s: %s".formatted(aspect, keys, prepared ? round.parameters() : texts(round));
      Object[] answer = new Object[1];
      boolean ran = client.send(aspect, sent, () -> answer[0] = execute(statement, round));
      succeeded &= ran;
      if (ran && round.readsKeys()) {
        client.look("keys after " + aspect, statement::getGeneratedKeys);
      }
      if (ran && round.method() == Method.EXECUTE) {
        client.look("results of " + aspect, () -> Answers.results(statement, (Boolean) answer[0]));
      }
      if (round.readsWarnings()) {
        SQLWarning[] given = new SQLWarning[1];
        client.look("warnings after " + aspect, () -> given[0] = statement.getWarnings());
        if (given[0] != null
            && KnownDifference.WARNINGS_OF_ONE_STATEMENT.appliesTo(client.route())) {
          client.send(
              "query", "SELECT 1", () -> client.connection().createStatement().execute("SELECT 1"));
        }
      }
      boolean spoilt =
          prepared
              ? KnownDifference.SQLITE_CLIENT.appliesTo(client.route())
              : keys != Keys.NONE && KnownDifference.POSTGRESQL_CLIENT.appliesTo(client.route());
      if (!ran && spoilt) {
        statement.close();
        return false;
      }
    }
    if (thenMisused) {
      misuse(client, statement, succeeded);
    } else if (prepared) {
      statement.close();
    }
    return succeeded;
  }

  private void misuse(Client client, Statement statement, boolean succeeded) throws SQLException {
    Round last = rounds.get(rounds.size() - 1);
    ResultSet[] held = new ResultSet[1];
    // Moving on to the next result may have closed them.
    if (succeeded && last.readsKeys() && last.method() != Method.EXECUTE) {
      client.look("keys again", () -> (held[0] = statement.getGeneratedKeys()) != null);
    }
    client.order("close", statement::close);
    if (held[0] != null) {
      client.look("closed keys' next", held[0]::next);
    }
    client.look("closed getGeneratedKeys", () -> statement.getGeneratedKeys() != null);
    client.look("closed getResultSet", statement::getResultSet);
    client.look("closed getUpdateCount", statement::getUpdateCount);
    client.look("closed getMoreResults", statement::getMoreResults);
    if (!KnownDifference.WARNINGS_OF_ONE_STATEMENT.appliesTo(client.route())) {
      client.look("closed getWarnings", statement::getWarnings);
    }
    if (prepared || !KnownDifference.SQLITE_CLIENT.appliesTo(client.route())) {
      client.look("closed " + last.method(), () -> execute(statement, last));
    }
  }

  private PreparedStatement prepare(Client client) throws SQLException {
    Connection connection = client.connection();
    return switch (keys) {
      case NONE -> connection.prepareStatement(sql);
      case GENERATED -> connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS);
      case NAMES -> connection.prepareStatement(sql, KEY_NAMES);
      case INDEXES -> connection.prepareStatement(sql, KEY_INDEXES);
    };
  }

  private Object execute(Statement statement, Round round) throws SQLException {
    if (statement instanceof PreparedStatement bound) {
      return executePrepared(bound, round);
    }
    List<String> texts = texts(round);
    if (round.method().batch()) {
      return batch(statement, texts, round.method());
    }
    String text = texts.get(0);
    return switch (round.method()) {
      case QUERY -> statement.executeQuery(text);
      case UPDATE ->
          switch (keys) {
            case NONE -> statement.executeUpdate(text);
            case GENERATED -> statement.executeUpdate(text, Statement.RETURN_GENERATED_KEYS);
            case NAMES -> statement.executeUpdate(text, KEY_NAMES);
            case INDEXES -> statement.executeUpdate(text, KEY_INDEXES);
          };
      case LARGE_UPDATE ->
          switch (keys) {
            case NONE -> statement.executeLargeUpdate(text);
            case GENERATED -> statement.executeLargeUpdate(text, Statement.RETURN_GENERATED_KEYS);
            case NAMES -> statement.executeLargeUpdate(text, KEY_NAMES);
            case INDEXES -> statement.executeLargeUpdate(text, KEY_INDEXES);
          };
      default ->
          switch (keys) {
            case NONE -> statement.execute(text);
            case GENERATED -> statement.execute(text, Statement.RETURN_GENERATED_KEYS);
            case NAMES -> statement.execute(text, KEY_NAMES);
            case INDEXES -> statement.execute(text, KEY_INDEXES);
          };
    };
  }

  static Object batch(Statement statement, List<String> texts, Method method) throws SQLException {
    for (String text : texts) {
      statement.addBatch(text);
    }
    return method == Method.BATCH ? statement.executeBatch() : statement.executeLargeBatch();
  }

  private static Object executePrepared(PreparedStatement statement, Round round)
      throws SQLException {
    for (List<Object> values : round.parameters()) {
      Cases.bind(statement, values.toArray());
      if (round.method().batch()) {
        statement.addBatch();
      }
    }
    return switch (round.method()) {
      case EXECUTE -> statement.execute();
      case UPDATE -> statement.executeUpdate();
      case LARGE_UPDATE -> statement.executeLargeUpdate();
      case QUERY -> statement.executeQuery();
      case BATCH -> statement.executeBatch();
      case LARGE_BATCH -> statement.executeLargeBatch();
    };
  }

  private List<String> texts(Round round) {
    return round.parameters().stream().map(values -> filled(sql, values)).toList();
  }

  static String filled(String sql, List<Object> values) {
    Object[] literals =
        values.stream().map(value -> value instanceof String ? "'" + value + "'" : value).toArray();
    return sql.replace("?", "%s").formatted(literals);
  }
}
