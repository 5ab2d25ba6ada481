package dev.winnow.proxy.postgres.copy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorContextTest {
  private static final List<String> COLUMNS = List.of("id", "claim id", "a");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COPY t2, line 37, column claim id: \"1, column a\"",
        "COPY t2, line 37, column claim id",
        "COPY t2, Zeile 37, Spalte claim id: »x\ny«",
        "COPY t2, ligne 37, colonne claim id : « x »",
        "t2のCOPY、行 37、列 claim id: \"x\"",
        "t2 복사, 37번째 줄, claim id 열: \"x\""
      })
  void theLineAndFieldAreFoundInAnyLanguage(String context) {
    assertThat(ErrorContext.in(context, "t2", COLUMNS))
        .isEqualTo(new ErrorContext(37, 1, true, context.indexOf("37")));
  }

  @Test
  void aColumnsNameMayHoldAColon() {
    assertThat(ErrorContext.in("COPY t2, line 2, column a:b: \"x\"", "t2", List.of("a", "a:b")))
        .isEqualTo(new ErrorContext(2, 1, true, 14));
  }

  @Test
  void aTriggersErrorHasALineButNoField() {
    String context = "PL/pgSQL function t2_check() line 3 at RAISE\nCOPY t2, line 5: \"column a\"";
    assertThat(ErrorContext.in(context, "t2", COLUMNS))
        .isEqualTo(new ErrorContext(5, -1, false, context.indexOf('5')));
  }
}
