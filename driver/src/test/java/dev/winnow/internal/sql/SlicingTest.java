package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlicingTest {
  @Test
  void keepsHeadAndTailAroundAnyRows() {
    InsertText insert =
        Vendor.MYSQL.insert(
            "/* a */ INSERT t VALUES (1), -- b\n(2),(3) ON DUPLICATE KEY UPDATE a=?; # c");
    List<Tuple> rows = insert.tuples();
    assertThat(insert.sqlFor(List.of(rows.get(2), rows.get(0))))
        .isEqualTo("/* a */ INSERT t VALUES (3), (1) ON DUPLICATE KEY UPDATE a=?; # c");
  }

  @Test
  void doesNotJoinTwoKeywords() {
    InsertText insert = Vendor.H2.insert("INSERT INTO t VALUES(1),ROW(2)");
    assertThat(insert.sqlFor(insert.tuples().subList(1, 2)))
        .isEqualTo("INSERT INTO t VALUES ROW(2)");
  }

  @Test
  void refusesRowCountsThatTheFormCannotHold() {
    InsertText insert = Vendor.MYSQL.insert("INSERT t SET a = ?");
    Tuple row = insert.tuples().get(0);
    assertThat(insert.takesManyRows()).isFalse();
    assertThatThrownBy(() -> insert.sqlFor(List.of(row, row)))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> insert.sqlFor(List.of())).isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          MYSQL | INSERT t (a, b) VALUES (1, f(?));  | INSERT t (a, b, id) VALUES (?, f(?), ?);
          MYSQL | INSERT t VALUES ROW(1, 2)          | INSERT t (x, y, id) VALUES ROW(?, 2, ?)
          MYSQL | INSERT t () VALUES ()              | INSERT t (id) VALUES (?)
          MYSQL | INSERT t PARTITION (p) VALUES ()   | INSERT t PARTITION (p) (id) VALUES (?)
          MYSQL | INSERT t SET a=1, b='x'RETURNING a | INSERT t SET a = ?, b = 'x', id = ? RETURNING a
          MYSQL | INSERT t(a) VALUES (1) AS n(m)     | INSERT t(a, id) VALUES (?, ?) AS n(m, winnow_added_1)
          PG    | INSERT INTO t AS u DEFAULT VALUES  | INSERT INTO t AS u (id) VALUES (?)
          """)
  void replacesTheFirstValueAndAddsAColumn(Vendor vendor, String sql, String expected) {
    InsertText insert = vendor.insert(sql);
    assertThat(
            insert.sqlWithParameters(
                insert.tuples().get(0), Set.of(0), List.of("id"), List.of("x", "y"), false))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " OVERRIDING SYSTEM VALUE ", " OVERRIDING USER VALUE "})
  void overridesTheSystemValueOnce(String said) {
    InsertText insert = Vendor.PG.insert("INSERT INTO t (id)" + said + "VALUES (DEFAULT)");
    assertThat(insert.ignoresIdentityValues()).isEqualTo(said.contains("USER"));
    assertThat(
            insert.sqlWithParameters(insert.tuples().get(0), Set.of(0), List.of(), List.of(), true))
        .isEqualTo("INSERT INTO t (id) OVERRIDING SYSTEM VALUE VALUES (?)");
  }

  @Test
  void doublesQuestionMarkOperatorsWhenATextBecomesPrepared() {
    String sql = "INSERT INTO t VALUES (1, j ? '?') RETURNING j ?| k, j ?? 'a'";
    InsertText insert = (InsertText) Recogniser.recognise(sql, Vendor.PG.syntax(), false);
    assertThat(insert.parameterCount()).isZero();
    assertThat(
            insert.sqlWithParameters(
                insert.tuples().get(0), Set.of(0), List.of(), List.of(), false))
        .isEqualTo("INSERT INTO t VALUES (?, j ?? '?') RETURNING j ??| k, j ?? 'a'");
  }

  @Test
  void addsReturningBeforeTheClosingComment() {
    InsertText plain = Vendor.PG.insert("INSERT INTO t VALUES (1),(2) -- c");
    InsertText twice = plain.alsoReturning(List.of("a")).alsoReturning(List.of("b", "c"));
    assertThat(twice.sql()).isEqualTo("INSERT INTO t VALUES (1),(2) RETURNING a, b, c -- c");
    assertThat(twice.returning()).isEqualTo("a, b, c");
    assertThat(twice.sqlFor(plain.tuples().subList(1, 2)))
        .isEqualTo("INSERT INTO t VALUES (2) RETURNING a, b, c -- c");
    assertThat(plain.alsoReturning(List.of()).sql()).isEqualTo(plain.sql());
  }
}
