package dev.winnow.internal.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.sql.Identifier;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class OptionsTest {
  private static Options parse(String settings) throws SQLException {
    return WinnowUrl.parse("jdbc:winnow:mysql://h/d?" + settings, null).options();
  }

  @Test
  void hasDefaults() throws SQLException {
    assertThat(parse(""))
        .isEqualTo(
            new Options(
                Map.of(),
                false,
                false,
                Options.Tolerate.BATCHES,
                Options.DependentWrites.REFUSE,
                OptionalLong.empty(),
                "stopOnErrors=0",
                null,
                Options.Duplicates.ERROR,
                Options.Orphans.ERROR,
                false,
                Options.OnHierarchyError.SKIP_ROW,
                Options.OnStop.LEAVE,
                null,
                Options.HierarchyEnd.NEXT_ROOT,
                Options.LinkChecks.DATABASE,
                Options.ErrorScope.CONNECTION,
                null,
                TolerantTables.of("*", null),
                OptionalInt.empty(),
                false,
                Path.of("winnow-rejects.jsonl"),
                1L << 30,
                100L << 30,
                null,
                null,
                null,
                null,
                new Options.ErrorFieldNames(
                    "error_count", "error_descriptions", "error_fields", "error_codes"),
                WritePath.AUTOMATIC));
  }

  @Test
  void zeroIsALimitOnlyForMaxErrors() throws SQLException {
    assertThat(parse("stopOnErrors=0").errorLimit()).isEmpty();
    assertThat(parse("maxErrors=0").errorLimit()).hasValue(0);
    assertThat(parse("MAXERRORS=007").errorLimitSpelling()).isEqualTo("maxErrors=7");
  }

  @Test
  void readsThePercentLimit() throws SQLException {
    assertThat(parse("maxErrorPercent=2.5&minRowsForPercent=100").percentLimit())
        .isEqualTo(new Options.PercentLimit(new BigDecimal("2.5"), 100));
  }

  @Test
  void everyListedChoiceHasItsOwnEffectInAnyCase() throws SQLException {
    for (Option option : Option.documented()) {
      List<Options> results = new ArrayList<>();
      for (String choice : option.choices()) {
        results.add(parse(option.spelling() + "=" + choice.toUpperCase(Locale.ROOT)));
      }
      assertThat(results).doesNotHaveDuplicates();
    }
  }

  @Test
  void holdingOrphansKeepsHierarchiesOpenUntilCommit() throws SQLException {
    assertThat(parse("orphanRowHandling=hold").hierarchyEnd())
        .isEqualTo(Options.HierarchyEnd.COMMIT);
  }

  @Test
  void errorFieldsCanBeRenamedOrLeftOut() throws SQLException {
    assertThat(parse("errorCountField=N&errorFieldsField=&errorCodesField=").errorFields())
        .isEqualTo(new Options.ErrorFieldNames("N", "error_descriptions", "", ""));
  }

  @Test
  void readsLinks() throws SQLException {
    assertThat(parse("hierarchy=NONE").declaredLinks()).isEmpty();
    assertThat(parse("hierarchy=s.\"a\"\",b\"(x, `y`) -> [p q](i,j), n(x)->p(i)").declaredLinks())
        .containsExactly(
            new DeclaredLink(
                List.of(plain("s"), quoted("a\",b")),
                List.of(plain("x"), quoted("y")),
                List.of(quoted("p q")),
                List.of(plain("i"), plain("j"))),
            new DeclaredLink(
                List.of(plain("n")),
                List.of(plain("x")),
                List.of(plain("p")),
                List.of(plain("i"))));
  }

  private static Identifier plain(String name) {
    return new Identifier(name, false);
  }

  private static Identifier quoted(String name) {
    return new Identifier(name, true);
  }
}
