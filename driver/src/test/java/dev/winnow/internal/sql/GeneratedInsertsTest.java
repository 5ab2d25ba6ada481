package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.sql.ValueText.Form;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class GeneratedInsertsTest {
  /** A value's spelling, and the string that it stands for: a parameter's is the one bound. */
  record Cell(String text, Form form, String value) {}

  record Generated(String sql, List<List<Cell>> rows) {}

  @Provide
  Arbitrary<String> strings() {
    return Arbitraries.strings().withChars("ab'\"`\\?(),;$-/*#{}[] \n\r%_é").ofMaxLength(12);
  }

  @Provide
  Arbitrary<Generated> inserts() {
    Arbitrary<Cell> cells =
        Arbitraries.oneOf(
            strings().map(s -> new Cell(quoted(s), Form.LITERAL, s)),
            strings().map(s -> new Cell("?", Form.PARAMETER, s)),
            strings().map(s -> new Cell("CAST(? AS VARCHAR)", Form.PARAMETER, s)),
            strings().map(s -> new Cell("concat(?, ',)')", Form.EXPRESSION, s)),
            Arbitraries.just(new Cell("NULL", Form.LITERAL, null)));
    // The space after the block comment: H2's escape processing misreads two that touch.
    Arbitrary<String> gaps =
        Arbitraries.of("", " ", "\n\n\n", "/* ?,'( /* ) */ */ ", "-- ?');\n", "// (?\r");
    return Combinators.combine(
            cells.list().ofSize(2).list().ofMinSize(1).ofMaxSize(6),
            gaps,
            Arbitraries.of("", "(a, b)"),
            Arbitraries.of("", ";"))
        .as(GeneratedInsertsTest::spell);
  }

  private static Generated spell(
      List<List<Cell>> rows, String gap, String columns, String closing) {
    StringJoiner sql =
        new StringJoiner(
            gap + "," + gap,
            gap + "INSERT INTO t" + columns + gap + " VALUES" + gap,
            closing + gap);
    for (List<Cell> row : rows) {
      sql.add(String.join(gap, "(", row.get(0).text(), ",", row.get(1).text(), ")"));
    }
    return new Generated(sql.toString(), rows);
  }

  private static String quoted(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  @Property(seed = "1")
  void stringsDecodeInEveryQuoting(@ForAll("strings") String value) {
    String escaped = value.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n");
    assertThat(Vendor.SQLITE.value(quoted(value)).literal()).isEqualTo(value);
    assertThat(Vendor.MYSQL.value("'" + escaped + "'").literal()).isEqualTo(value);
    assertThat(Vendor.PG.value("E'" + escaped + "'").literal()).isEqualTo(value);
    assertThat(Vendor.PG.value("$tag$" + value + "$tag$").literal()).isEqualTo(value);
  }

  @Property(seed = "2")
  void numbersDecode(@ForAll BigDecimal number) {
    assertThat((BigDecimal) Vendor.H2.value(number.toPlainString()).literal())
        .isEqualByComparingTo(number);
  }

  @Property(seed = "3")
  void slicesRecombine(@ForAll("inserts") Generated generated) {
    InsertText insert = Vendor.H2.insert(generated.sql());
    List<Tuple> reversed = new ArrayList<>(insert.tuples());
    Collections.reverse(reversed);
    List<Tuple> again = Vendor.H2.insert(insert.sqlFor(reversed)).tuples();
    assertThat(again).hasSameSizeAs(generated.rows());
    for (int i = 0; i < again.size(); i++) {
      List<Cell> cells = generated.rows().get(again.size() - 1 - i);
      assertThat(
              again.get(i).values().stream()
                  .map(v -> new Cell(v.text(), v.form(), (String) v.literal())))
          .containsExactlyElementsOf(
              cells.stream()
                  .map(c -> c.form() == Form.LITERAL ? c : new Cell(c.text(), c.form(), null))
                  .toList());
    }
  }

  @Property(seed = "4", tries = 150)
  void slicesStoreWhatTheWholeStatementStores(@ForAll("inserts") Generated generated)
      throws SQLException {
    InsertText insert = Vendor.H2.insert(generated.sql());
    List<Object> bound =
        generated.rows().stream()
            .flatMap(List::stream)
            .filter(cell -> cell.form() != Form.LITERAL)
            .<Object>map(Cell::value)
            .toList();
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:")) {
      run(h2, "CREATE TABLE t (a VARCHAR, b VARCHAR, c INT INVISIBLE)", List.of());
      run(h2, generated.sql(), bound);
      List<List<String>> whole = drain(h2);

      for (Tuple row : insert.tuples()) {
        run(
            h2,
            insert.sqlFor(List.of(row)),
            bound.subList(row.firstParameter(), row.firstParameter() + row.parameterCount()));
      }
      assertThat(drain(h2)).isEqualTo(whole).hasSameSizeAs(generated.rows());

      for (Tuple row : insert.tuples()) {
        runWithLiteralsBound(h2, insert, row, bound);
      }
      assertThat(drain(h2)).isEqualTo(whole);
    }
  }

  private static void runWithLiteralsBound(
      Connection h2, InsertText insert, Tuple row, List<Object> bound) throws SQLException {
    List<Integer> replaced = new ArrayList<>();
    List<Object> parameters = new ArrayList<>();
    for (ValueText value : row.values()) {
      if (value.form() == Form.LITERAL) {
        replaced.add(parameters.size());
        parameters.add(value.literal());
      } else {
        parameters.add(bound.get(value.firstParameter()));
      }
    }
    parameters.add(7);
    run(
        h2,
        insert.sqlWithParameters(row, Set.copyOf(replaced), List.of("c"), List.of("a", "b"), true),
        parameters);
  }

  private static void run(Connection h2, String sql, List<Object> parameters) throws SQLException {
    try (PreparedStatement statement = h2.prepareStatement(sql)) {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setObject(i + 1, parameters.get(i));
      }
      statement.execute();
    }
  }

  private static List<List<String>> drain(Connection h2) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = h2.createStatement();
        ResultSet result = statement.executeQuery("SELECT a, b FROM t ORDER BY _ROWID_")) {
      while (result.next()) {
        rows.add(Arrays.asList(result.getString(1), result.getString(2)));
      }
    }
    run(h2, "DELETE FROM t", List.of());
    return rows;
  }
}
