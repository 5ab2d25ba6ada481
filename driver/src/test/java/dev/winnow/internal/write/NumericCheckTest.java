package dev.winnow.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.backend.Column;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumericCheckTest {
  private static final List<Column> COLUMNS =
      List.of(
          column("qty", Column.Type.INTEGER, 0),
          column("amount", Column.Type.DECIMAL, 2),
          column("rate", Column.Type.FLOAT, -1),
          column("name", Column.Type.TEXT, -1));

  private static Column column(String name, Column.Type type, int scale) {
    return new Column(name, type, 0, scale, null, true, Column.Filling.NONE, true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(qty > 0)",
        "`qty` <> -1",
        "((`qty` > 0) and (`amount` <= 9.50))",
        "(amount >= (0)::numeric)",
        "qty/* pieces */>=1 aNd amount<5",
        "(\"qty\" = 1)\n AND (\"qty\" < 2)"
      })
  void takesComparisonsOfExactNumbers(String expression) {
    assertThat(NumericCheck.of(expression, COLUMNS)).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "qty > 0 OR qty < -5",
        "NOT (qty > 0)",
        "(qty > 0) = (amount > 0)",
        "qty > 0 + 1",
        "qty > 1e3",
        "qty <=> 0",
        "qty > amount",
        "-qty > 0",
        "rate > 0",
        "name > 0",
        "other > 0",
        "(qty > 0) IS TRUE",
        "amount > (0.55)::numeric(2,1)",
        "qty > (0.5)::integer",
        "qty > 0 AND android"
      })
  void leavesAllElseToTheDatabase(String expression) {
    assertThat(NumericCheck.of(expression, COLUMNS)).isNull();
  }
}
