package dev.winnow.internal.wrapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.WinnowConnection;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends a duplicate through every way in which JDBC can run an insert. None may get past the
 * engine.
 */
class InterceptionTest {
  private static final String DUPLICATE = "INSERT INTO T (ID) VALUES (1)";

  private WinnowConnection connection;
  private long sent;
  private long refused;

  @BeforeEach
  void connect(@TempDir Path folder) throws SQLException {
    connection =
        DriverManager.getConnection(
                "jdbc:winnow:h2:mem:;stopOnErrors=0;rejectFile=" + folder.resolve("rejects.jsonl"))
            .unwrap(WinnowConnection.class);
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE T (ID INT PRIMARY KEY) AS SELECT 1");
    }
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void everyStatementAndEveryExecuteMethodIsIntercepted() throws Exception {
    for (Method factory : Connection.class.getMethods()) {
      if (!Statement.class.isAssignableFrom(factory.getReturnType())) {
        continue;
      }
      for (Method execute : factory.getReturnType().getMethods()) {
        if (execute.getName().startsWith("execute")) {
          try (Statement statement = (Statement) factory.invoke(connection, arguments(factory))) {
            check(statement, execute, factory + " then " + execute);
          }
        }
      }
    }
    assertThat(sent).isGreaterThan(80);
    assertThat(sent + refused).isGreaterThan(200);
  }

  @Test
  void aPreparedBatchTakesNoText() throws SQLException {
    try (PreparedStatement query = connection.prepareStatement("SELECT 1")) {
      assertThatThrownBy(() -> query.addBatch(DUPLICATE)).hasMessageContaining("plain Statement");
    }
  }

  @Test
  void aRowInsertedThroughAResultSetIsCountedAsStrict() throws SQLException {
    try (Statement statement =
            connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
        ResultSet rows = statement.executeQuery("SELECT ID FROM T")) {
      rows.moveToInsertRow();
      rows.updateInt(1, 2);
      rows.insertRow();
    }
    assertThat(connection.report().strictInserts()).isEqualTo(1);
  }

  private void check(Statement statement, Method execute, String way) throws Exception {
    boolean textWhenPrepared =
        statement instanceof PreparedStatement && execute.getParameterCount() > 0;
    if (textWhenPrepared || execute.getName().equals("executeQuery")) {
      // H2 refuses these before it looks at a row.
      assertThatThrownBy(() -> execute.invoke(statement, arguments(execute)))
          .as(way)
          .cause()
          .hasFieldOrPropertyWithValue("SQLState", textWhenPrepared ? "90130" : "90002");
      refused++;
      return;
    }
    if (execute.getName().endsWith("Batch") && statement instanceof PreparedStatement prepared) {
      prepared.addBatch();
    } else if (execute.getName().endsWith("Batch")) {
      statement.addBatch(DUPLICATE);
    }
    execute.invoke(statement, arguments(execute));
    assertThat(connection.report().rejected()).as(way).isEqualTo(++sent);
  }

  private static Object[] arguments(Method method) {
    Class<?>[] types = method.getParameterTypes();
    boolean keys = types.length == 2 && types[0] == String.class;
    Iterator<Integer> numbers =
        (keys
                ? List.of(Statement.RETURN_GENERATED_KEYS)
                : List.of(
                    ResultSet.TYPE_FORWARD_ONLY,
                    ResultSet.CONCUR_READ_ONLY,
                    ResultSet.HOLD_CURSORS_OVER_COMMIT))
            .iterator();
    Map<Class<?>, Object> others =
        Map.of(
            String.class,
            DUPLICATE,
            int[].class,
            new int[] {1},
            String[].class,
            new String[] {"ID"});
    return Arrays.stream(types)
        .map(type -> type == int.class ? numbers.next() : others.get(type))
        .toArray();
  }
}
