package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedChangeTest {
  @Test
  void countsEveryParameterButNamesOnlyTheBareOnes() {
    assertThat(
            KeyedChange.read(
                "/* c */ update s.\"T\" set a=f(?, ?),B=?,v=v+1 where id=? and x is null and n<? and v=?",
                Syntax.of()))
        .isEqualTo(new KeyedChange("T", Map.of("b", 2), Map.of("id", 3, "v", 5), 6));
    assertThat(KeyedChange.read("delete from t where t.id=?", Syntax.of()))
        .isEqualTo(new KeyedChange("t", Map.of(), Map.of("id", 0), 1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "update",
        "update t set",
        "update t set a=?",
        "update t set a=? where id=? or 1=1",
        "update t set a=(? where id=?",
        "delete from t where",
        "select ? where id=?"
      })
  void givesUpOnAnythingElse(String sql) {
    assertThat(KeyedChange.read(sql, Syntax.of())).isNull();
  }
}
