package dev.winnow.internal.wrapper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.binding.Lobs;
import dev.winnow.internal.options.WinnowUrl;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sweeps every method of every JDBC interface that Winnow wraps. */
class ForwardingTest {
  private static final String QUERY = "SELECT 1";

  /** Each has a test of its own below, or in the contract suite. */
  private static final Set<String> ANSWERED_BY_WINNOW =
      Set.of(
          "unwrap",
          "isWrapperFor",
          "getConnection",
          "getStatement",
          "setSavepoint",
          "releaseSavepoint",
          "rollback(Savepoint)",
          "addBatch(String)");

  private final FakeVendor vendor = new FakeVendor();

  private Connection connect() throws SQLException {
    return ConnectionWrapper.around(
        () -> vendor.make(Connection.class), WinnowUrl.parse("jdbc:winnow:fake:", null).options());
  }

  private static Object open(Class<?> type, Connection connection) throws SQLException {
    return switch (type.getSimpleName()) {
      case "Connection" -> connection;
      case "Statement" -> connection.createStatement();
      case "PreparedStatement" -> connection.prepareStatement(QUERY);
      case "CallableStatement" -> connection.prepareCall(QUERY);
      case "ResultSet" -> connection.createStatement().executeQuery(QUERY);
      default -> connection.getMetaData();
    };
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Connection.class,
        Statement.class,
        PreparedStatement.class,
        CallableStatement.class,
        ResultSet.class,
        DatabaseMetaData.class
      })
  void everyMethodIsForwardedAndNoneLeadsToTheVendor(Class<?> type) throws Exception {
    int swept = 0;
    for (Method method : type.getMethods()) {
      String parameter =
          method.getParameterCount() == 1
              ? "(" + method.getParameterTypes()[0].getSimpleName() + ")"
              : "";
      if (ANSWERED_BY_WINNOW.contains(method.getName())
          || ANSWERED_BY_WINNOW.contains(method.getName() + parameter)) {
        continue;
      }
      Connection connection = connect();
      Object wrapper = open(type, connection);
      if (type == Statement.class && method.getName().endsWith("Batch")) {
        ((Statement) wrapper).addBatch(QUERY);
      }
      Object[] arguments = vendor.arguments(method, QUERY);
      vendor.calls.clear();

      Object result = method.invoke(wrapper, arguments);

      List<FakeVendor.Call> same =
          vendor.calls.stream().filter(call -> call.method().equals(method)).toList();
      assertThat(same).as("%s", method).hasSize(1);
      assertThat(same.get(0).arguments()).as("%s", method).containsExactly(arguments);
      if (result instanceof Statement
          || result instanceof ResultSet
          || result instanceof DatabaseMetaData) {
        assertThat(connectionOf(result)).as("%s", method).isSameAs(connection);
      } else {
        assertThat(result).as("%s", method).isEqualTo(same.get(0).result());
      }
      swept++;
    }
    assertThat(swept).isGreaterThan(45);
  }

  private Connection connectionOf(Object wrapper) throws SQLException {
    assertThat(vendor.made(wrapper)).isFalse();
    if (wrapper instanceof ResultSet result) {
      return connectionOf(result.getStatement());
    }
    return wrapper instanceof Statement statement
        ? statement.getConnection()
        : ((DatabaseMetaData) wrapper).getConnection();
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Connection.class,
        Statement.class,
        PreparedStatement.class,
        CallableStatement.class,
        ResultSet.class,
        DatabaseMetaData.class
      })
  void unwrappingTriesTheWrapperFirst(Class<?> type) throws SQLException {
    Wrapper wrapper = (Wrapper) open(type, connect());

    assertThat(wrapper.unwrap(type)).isSameAs(wrapper);
    assertThat(wrapper.isWrapperFor(type)).isTrue();
    assertThat(vendor.made(wrapper.unwrap(Proxy.class))).isTrue();
  }

  @Test
  void everySetterOfAnInsertReachesTheVendorAsItWasCalled() throws Exception {
    List<Method> setters =
        Arrays.stream(PreparedStatement.class.getDeclaredMethods())
            .filter(method -> method.getName().startsWith("set"))
            .toList();
    assertThat(setters.size()).isGreaterThan(45);
    for (Method setter : setters) {
      PreparedStatement insert = connect().prepareStatement("INSERT INTO t VALUES (?)");
      Object[] arguments = vendor.arguments(setter, "");
      Class<?> valueType = setter.getParameterTypes()[1];
      if (valueType == Blob.class || valueType == Clob.class || valueType == NClob.class) {
        arguments[1] =
            Lobs.standIn(valueType, valueType == Blob.class ? new byte[] {'a', 'b', 'c'} : "abc");
      }
      setter.invoke(insert, arguments);
      vendor.calls.clear();

      insert.executeUpdate();

      FakeVendor.Call call =
          vendor.calls.stream()
              .filter(each -> each.method().equals(setter))
              .findFirst()
              .orElseThrow(() -> new AssertionError(setter));
      for (int i = 0; i < arguments.length; i++) {
        assertThat(content(call.arguments().get(i)))
            .as("%s", setter)
            .isEqualTo(holdsContent(arguments[i]) ? "abc" : content(arguments[i]));
      }
    }
  }

  private static boolean holdsContent(Object value) {
    return value instanceof InputStream
        || value instanceof Reader
        || value instanceof Blob
        || value instanceof Clob;
  }

  private static Object content(Object value) throws IOException, SQLException {
    if (value instanceof Blob || value instanceof Clob) {
      return content(
          value instanceof Blob blob
              ? blob.getBinaryStream()
              : ((Clob) value).getCharacterStream());
    }
    if (value instanceof Reader reader) {
      return new BufferedReader(reader).readLine();
    }
    return value instanceof InputStream in
        ? new String(in.readAllBytes(), StandardCharsets.UTF_8)
        : value;
  }
}
