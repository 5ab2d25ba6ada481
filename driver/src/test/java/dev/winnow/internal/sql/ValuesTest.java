package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.sql.ValueText.Form;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          PG | ?                                   |
          PG | 'a::b'                              |
          PG | ?::jsonb                            | jsonb
          PG | '{1}' :: app."Mood"[]               | app."Mood"[]
          PG | Cast(? /* as */ As double/**/precision) | double precision
          PG | date '2026-01-05'                   | date
          H2 | ? format /* text */ Json            | FORMAT JSON
          """)
  void namesTheTypeOfACast(Vendor vendor, String value, String type) {
    assertThat(Casts.typeOf(value, vendor.syntax())).isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          H2     | 'it''s \\n'                      | it's \\n
          H2     | N'é'                            | é
          H2     | $$a'b$$                         | a'b
          H2     | DATE '2026-01-05'               | 2026-01-05
          H2     | TIME WITH TIME ZONE '10:00:00Z' | 10:00:00Z
          H2     | {ts '2026-01-05 10:00:00'}      | 2026-01-05 10:00:00
          H2     | CAST('12' AS INT)               | 12
          MYSQL  | 'a\\'b''c\\\\d\\qe\\%'               | a'b'c\\dqe\\%
          MYSQL  | "a""b''c"                       | a"b''c
          MYSQL  | _utf8mb4 'é'                    | é
          PG     | E'\\x41\\101\\u00e9\\'''\\z'         | AAé''z
          PG     | $x$a$$b$x$                      | a$$b
          PG     | '{1}'::public.mood[]            | {1}
          ORACLE | q'<it's>'                       | it's
          """)
  void decodesStrings(Vendor vendor, String text, String value) {
    assertThat(vendor.value(text)).isEqualTo(new ValueText(text, Form.LITERAL, 0, 0, value));
  }

  @Test
  void decodesControlCharacters() {
    assertThat(Vendor.MYSQL.value("'\\0\\b\\n\\r\\t\\Z\\f'").literal())
        .isEqualTo("\0\b\n\r\t\032f");
    assertThat(Vendor.PG.value("E'\\b\\f\\n\\r\\t\\Z'").literal()).isEqualTo("\b\f\n\r\tZ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0", "-12.50", "+7", ".5", "5.", "1e3", "-2.5E-3", "12345678901234567890123"})
  void decodesNumbers(String text) {
    assertThat(Vendor.H2.value(text).literal()).isEqualTo(new BigDecimal(text));
  }

  @Test
  void decodesKeywordsAndBytes() {
    assertThat(Vendor.H2.value("null")).isEqualTo(new ValueText("null", Form.LITERAL, 0, 0, null));
    assertThat(Vendor.H2.value("True").literal()).isEqualTo(true);
    assertThat(Vendor.H2.value("FALSE").literal()).isEqualTo(false);
    assertThat(Vendor.H2.value("default").form()).isEqualTo(Form.DEFAULT);
    assertThat(Vendor.H2.value("x'00fF'").literal()).isEqualTo(new byte[] {0, -1});
    assertThat(Vendor.MYSQL.value("_binary'A'").literal()).isEqualTo(new byte[] {65});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          PG | ?::jsonb
          PG | ?::numeric
          PG | ?::timestamp with time zone
          PG | CAST(? AS character varying)
          PG | cast(? as double precision)
          H2 | ? FORMAT JSON
          """)
  void seesAParameterThroughAHarmlessCast(Vendor vendor, String text) {
    assertThat(vendor.value(text)).isEqualTo(new ValueText(text, Form.PARAMETER, 0, 1, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          PG     | ?::varchar(3)
          PG     | ?::char
          PG     | CAST(? AS numeric(5, 1))
          PG     | ?::timestamp AT TIME ZONE 'UTC'
          PG     | ?::interval day
          PG     | ?::int + 1
          PG     | ?::text::int
          PG     | CAST(? AS int) + f(1)
          PG     | 'abc'::char(1)
          PG     | 1.5::int
          PG     | E'\\xC3\\xA9'
          PG     | E'\\u12'
          PG     | X'1F'
          PG     | U&'\\0041'
          H2     | CAST(? AS DECIMAL)
          H2     | -?
          H2     | 1 - 2
          H2     | 1e999999999
          H2     | 1e400
          H2     | 1.2345678901234567891e3
          H2     | 0x1F
          H2     | X'1'
          H2     | "name"
          H2     | INTERVAL '1' DAY
          MYSQL  | 'a' 'b'
          MYSQL  | _latin1'é'
          MYSQL  | _utf16'ab'
          MYSQL  | b'01'
          MYSQL  | DEFAULT(a)
          SQLITE | CAST('2026-01-05' AS DATE)
          ORACLE | ''
          """)
  void leavesTheUncertainToTheDatabase(Vendor vendor, String text) {
    assertThat(vendor.value(text).form()).isEqualTo(Form.EXPRESSION);
  }

  @Test
  void doesNotParseAnAbsurdlyLongNumber() {
    assertThat(Vendor.H2.value("9".repeat(1_000_000)).form()).isEqualTo(Form.EXPRESSION);
  }
}
