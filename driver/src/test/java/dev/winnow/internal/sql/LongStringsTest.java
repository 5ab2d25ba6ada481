package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LongStringsTest {
  private static final Syntax SYNTAX = Syntax.of(Syntax.Feature.DOLLAR_QUOTES);
  private static final String JSON = "'[" + "1,".repeat(50_000) + "0]'";

  @Test
  void longDataIsNotCutIntoTokens() {
    assertThat(Mentions.of("SET @j = " + JSON, SYNTAX).tokens().size()).isLessThan(10);
  }

  @Test
  void aLongBlockIsReadButNotTheDataInIt() {
    String block = "DO $$BEGIN UPDATE t SET j = " + JSON + "; SET search_path = s; END$$";
    Mentions mentions = Mentions.of("SELECT 1; " + block, SYNTAX);

    assertThat(mentions.hasAny("SEARCH_PATH")).isTrue();
    assertThat(mentions.tokens().size()).isLessThan(20);
  }

  @Test
  void aLongDynamicStatementIsRead() {
    String delete = "'DELETE FROM t WHERE id IN (" + "1,".repeat(50_000) + "0)'";

    assertThat(Mentions.removalTargets("DO $$BEGIN EXECUTE " + delete + "; END$$", SYNTAX))
        .contains("T");
    assertThat(Mentions.removalTargets("BEGIN EXECUTE IMMEDIATE " + delete + "; END;", SYNTAX))
        .contains("T");
  }

  @Test
  void theTableOfARemovalThatFormatBuildsIsFound() {
    for (int ids : new int[] {1, 50_000}) {
      String delete = "'DELETE FROM %I WHERE id IN (" + "1,".repeat(ids) + "0)'";
      String block = "DO $$BEGIN EXECUTE format(" + delete + ", 't'); END$$";
      assertThat(Mentions.removalTargets(block, SYNTAX)).contains("T");
    }
  }
}
