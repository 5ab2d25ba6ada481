package dev.winnow.internal.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.nio.file.Path;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WinnowUrlTest {
  @Test
  void acceptsOnlyItsOwnUrls() {
    assertThat(WinnowUrl.accepts("JDBC:Winnow:h2:mem:")).isTrue();
    assertThat(WinnowUrl.accepts("jdbc:winnower:h2:mem:")).isFalse();
    assertThat(WinnowUrl.accepts(null)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          mysql://h/d?stopOnErrors=5                           | mysql://h/d
          mysql://h/d?WINNOW.STOPONERRORS=%35&a=%2f+&&b        | mysql://h/d?a=%2f+&&b
          mysql://h/d?password=a;onStop=x&stopOnErrors=5       | mysql://h/d?password=a;onStop=x
          mysql://[(host=a,port=1),b:2]/d?a=1&stopOnErrors=5&b | mysql://[(host=a,port=1),b:2]/d?a=1&b
          sqlite:file:a;b?mode=memory&stopOnErrors=5           | sqlite:file:a;b?mode=memory
          oracle:thin:u/"a?b"@h:1/s?stopOnErrors=5             | oracle:thin:u/"a?b"@h:1/s
          h2:mem:d;stopOnErrors=5;stopOnErrors=5               | h2:mem:d
          h2:mem:d;INIT=a\\;onStop=x;stopOnErrors=5;            | h2:mem:d;INIT=a\\;onStop=x;
          h2:mem:d;PASSWORD=a?onStop=x&b;stopOnErrors=5        | h2:mem:d;PASSWORD=a?onStop=x&b
          sqlserver://h;p={a}};onStop=x}; stopOnErrors = {5}   | sqlserver://h;p={a}};onStop=x}
          hsqldb:mem:d;a=c:\\;stopOnErrors=5                    | hsqldb:mem:d;a=c:\\
          other://h;a=?;stopOnErrors=5                         | other://h;a=?
          other://h?a=;&stopOnErrors=5                         | other://h?a=;
          """)
  void takesItsOptionAndLeavesTheRest(String written, String left) throws SQLException {
    WinnowUrl url = WinnowUrl.parse("jdbc:winnow:" + written, null);
    assertThat(url.vendorUrl()).isEqualTo("jdbc:" + left);
    assertThat(url.vendorName()).isEqualTo(left.substring(0, left.indexOf(':')));
    assertThat(url.options().errorLimit()).hasValue(5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          mysql://h/d?rejectFile=a%20b+c%26d | a b+c&d
          h2:mem:d;rejectFile=a%20b\\;c       | a%20b;c
          sqlserver://h;rejectFile={a;b}}}   | a;b}
          """)
  void decodesValuesInTheVendorsStyle(String written, String file) throws SQLException {
    assertThat(WinnowUrl.parse("jdbc:winnow:" + written, null).options().rejectFile())
        .isEqualTo(Path.of(file));
  }

  @Test
  void theUrlOutranksPropertiesAndTheyOutrankTheirDefaults() throws SQLException {
    Properties defaults = new Properties();
    defaults.putAll(Map.of("user", "u", "winnow.stopOnErrors", "9", "errorScope", "transaction"));
    Properties info = new Properties(defaults);
    info.putAll(Map.of("stopOnErrors", 5, "onStop", "rollback", "timeout", 3, 1, 2));

    WinnowUrl url = WinnowUrl.parse("jdbc:winnow:h2:mem:;onStop=commit", info);

    assertThat(url.options().onStop()).isEqualTo(Options.OnStop.COMMIT);
    assertThat(url.options().errorLimit()).hasValue(5);
    assertThat(url.options().errorScope()).isEqualTo(Options.ErrorScope.TRANSACTION);
    assertThat(url.vendorProperties())
        .containsOnly(entry("user", "u"), entry("timeout", 3), entry(1, 2));
    assertThat(info).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          mysql://u:s%40cret@h/d                             | s%40cret
          mysql://u:s%40cret@h/d                             | s@cret
          mysql://u:first@a,v:second@b/d                     | second
          mysql://u:s@cret@h/d                               | s@cret
          mysql://address=(host=h)(password=secret)/d        | secret
          mysql://h/d?password2=a+b;c                        | a b;c
          postgresql://h/d?sslpassword=100%                  | 100%
          h2:mem:d;PASSWORD=a\\;b                             | a;b
          h2:d;CIPHER=AES;PASSWORD=file user                 | file
          h2:mem:d;INIT=CREATE USER u PASSWORD 'secret'      | secret
          sqlserver://h;password={a;b}}}                     | a;b}
          oracle:thin:scott/tiger@//h:1521/s                 | tiger
          oracle:thin:scott/"t@ger"@h                        | t@ger
          """)
  void findsPasswordsInTheUrl(String written, String secret) throws SQLException {
    assertThat(WinnowUrl.parse("jdbc:winnow:" + written, null).secrets()).contains(secret);
  }

  @Test
  void listsSecretsLongestFirstAndNothingElse() throws SQLException {
    Properties info = new Properties();
    info.putAll(Map.of("password", "abc".toCharArray(), "trustStorePassword", "abcdef", "pwd", ""));
    String url = "jdbc:winnow:mysql://h:3306/d?user=a@b&disconnectOnExpiredPasswords=true";
    assertThat(WinnowUrl.parse(url, info).secrets()).containsExactly("abcdef", "abc");
  }

  @Test
  void describesEveryOptionWithItsCurrentValue() throws SQLException {
    DriverPropertyInfo[] info = WinnowUrl.propertyInfo("jdbc:winnow:h2:mem:;onStop=commit", null);
    DriverPropertyInfo onStop =
        Arrays.stream(info).filter(i -> i.name.equals("onStop")).findFirst().orElseThrow();
    assertThat(onStop.value).isEqualTo("commit");
    assertThat(onStop.choices).containsExactly("leave", "commit", "rollback");
    assertThat(WinnowUrl.propertyInfo("jdbc:winnow:", null)).hasSameSizeAs(Option.documented());
  }
}
