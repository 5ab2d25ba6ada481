package dev.winnow.proxy.mysql.login;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccountCheckTest {
  @ParameterizedTest
  @CsvSource({
    "%, 192.0.2.7, true",
    "%, 2001:db8::7, true",
    "192.0.2.7, 192.0.2.7, true",
    "192.0.2.7, 192.0.2.70, false",
    "192.0.2.%, 192.0.2.7, true",
    "192.0.2.%, 192.0.20.7, false",
    "192.0.2._, 192.0.2.70, false",
    "192.0.2.0/255.255.255.0, 192.0.2.7, true",
    "192.0.2.0/255.255.255.252, 192.0.2.7, false",
    "192.0.2.0/29, 192.0.2.7, true",
    "192.0.2.0/29, 192.0.2.8, false",
    "0.0.0.0/0, 2001:db8::7, false",
    "localhost, 192.0.2.7, false",
    "%.example.com, 192.0.2.7, false",
    "skip-grants host, 192.0.2.7, false",
    "'', 192.0.2.7, false"
  })
  void aHostAdmitsOnlyTheAddressesThatItSpells(String host, String peer, boolean admitted)
      throws UnknownHostException {
    assertThat(AccountCheck.admits(host, InetAddress.getByName(peer))).isEqualTo(admitted);
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "\"\", true",
        "IDENTIFIED BY PASSWORD '*1234', false",
        "IDENTIFIED WITH 'caching_sha2_password' REQUIRE NONE, true",
        "IDENTIFIED WITH 'caching_sha2_password' AS '$A$005$' REQUIRE NONE, false",
        "IDENTIFIED VIA unix_socket OR mysql_native_password, true",
        "IDENTIFIED VIA mysql_native_password USING '*1234' OR unix_socket, false",
        "IDENTIFIED VIA pam, false"
      })
  void anAccountWithoutAHashHasNoPassword(String clause, boolean lacks) {
    assertThat(AccountCheck.lacksPassword("CREATE USER `etl`@`%` " + clause)).isEqualTo(lacks);
  }
}
