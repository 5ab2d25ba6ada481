package dev.winnow.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlLiteralsTest {
  /** Java's names for those of MySQL's character sets that are not of one byte. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTF-8",
        "Shift_JIS",
        "windows-31j",
        "EUC-JP",
        "x-eucJP-Open",
        "EUC-KR",
        "x-windows-949",
        "Big5",
        "GB2312",
        "GBK",
        "GB18030"
      })
  void noOtherCharacterBecomesAQuoteOrABackslash(String name) {
    Charset charset = Charset.forName(name);
    for (char unit = 128; unit < Character.MAX_VALUE; unit++) {
      String bytes =
          new String(String.valueOf(unit).getBytes(charset), StandardCharsets.ISO_8859_1);
      if (bytes.contains("'") || bytes.startsWith("\\")) {
        assertThat(MySqlLiterals.mayBeBackslash(unit)).as("U+%04X", (int) unit).isTrue();
      }
    }
  }
}
