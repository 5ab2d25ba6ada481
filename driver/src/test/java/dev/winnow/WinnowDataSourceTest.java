package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.internal.options.Option;
import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WinnowDataSourceTest {
  @TempDir Path folder;

  private static JdbcDataSource h2(String url) {
    JdbcDataSource h2 = new JdbcDataSource();
    h2.setURL(url);
    return h2;
  }

  @Test
  void everyOptionIsABeanPropertyThatSetsThatOption()
      throws IntrospectionException, ReflectiveOperationException {
    Map<String, Method> setters = new HashMap<>();
    for (PropertyDescriptor property :
        Introspector.getBeanInfo(WinnowDataSource.class).getPropertyDescriptors()) {
      setters.put(property.getName(), property.getWriteMethod());
    }
    for (Option option : Option.documented()) {
      WinnowDataSource bean = new WinnowDataSource();
      String name = option.spelling();
      setters
          .get(name)
          .invoke(
              bean,
              name.endsWith("Field")
                  ? "kind"
                  : name.matches("rejectFile|job|run|checkpoint") ? "" : "a b");

      assertThatThrownBy(bean::getConnection).hasMessageContaining(name);
    }
  }

  @Test
  void theBuilderPassesOnOptionsAndListeners() throws SQLException {
    List<Reject> heard = new ArrayList<>();
    DataSource source =
        WinnowDataSource.builder(h2("jdbc:h2:mem:"))
            .option("maxErrors", 9)
            .option("winnow.MAXERRORS", 1)
            .option("rejectFile", folder.resolve("rejects.jsonl"))
            .listener(heard::add)
            .build();

    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t (id INT PRIMARY KEY)");

      assertThat(statement.executeUpdate("INSERT INTO t VALUES (1), (1)")).isEqualTo(1);
      assertThatThrownBy(() -> statement.execute("INSERT INTO t VALUES (1)"))
          .hasMessageContaining("maxErrors=1");
    }
    assertThat(heard).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "stopOnError, 1, write stopOnErrors",
    "user, sa, no option user",
    "onStop, never, one of leave"
  })
  void theBuilderRefusesAWrongOption(String name, String value, String remedy) {
    assertThatThrownBy(WinnowDataSource.builder(h2("jdbc:h2:mem:")).option(name, value)::build)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(remedy);
  }

  @Test
  void itRefusesToWrapNothingOrItself() {
    DataSource once = WinnowDataSource.builder(h2("jdbc:h2:mem:")).build();

    assertThatThrownBy(new WinnowDataSource()::getConnection).hasMessageContaining("setDataSource");
    assertThatThrownBy(WinnowDataSource.builder(once).build()::getConnection)
        .hasMessageContaining("already gives Winnow connections");
  }

  @Test
  void itUnwrapsToTheVendorButNotAsAnXaDataSource() throws SQLException {
    JdbcDataSource h2 = h2("jdbc:h2:mem:");
    DataSource source = WinnowDataSource.builder(h2).build();

    assertThat(source.unwrap(DataSource.class)).isSameAs(source);
    assertThat(source.unwrap(JdbcDataSource.class)).isSameAs(h2);
    assertThat(source.isWrapperFor(XADataSource.class)).isFalse();
    assertThatThrownBy(() -> source.unwrap(XADataSource.class))
        .hasMessageContaining("XA transaction");
  }
}
