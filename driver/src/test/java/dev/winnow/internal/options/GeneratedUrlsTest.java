package dev.winnow.internal.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class GeneratedUrlsTest {
  record Generated(String address, char opener, String separator, List<String> settings) {
    String with(List<String> some) {
      return some.isEmpty() ? address : address + opener + String.join(separator, some);
    }
  }

  @Provide
  Arbitrary<Generated> urls() {
    Arbitrary<String> text = Arbitraries.strings().withChars("ab=%+ ?&;{}\\é").ofMaxLength(8);
    Arbitrary<String> values =
        Combinators.combine(text, Arbitraries.of("", ";onStop=x", "&onStop=x")).as(String::concat);
    return Arbitraries.oneOf(
        urls("mysql://h/d", '?', "&", values.map(v -> v.replace("&", "%26"))),
        urls("h2:mem:d", ';', ";", values.map(v -> v.replace("\\", "\\\\").replace(";", "\\;"))),
        urls("sqlserver://h", ';', ";", values.map(v -> "{" + v.replace("}", "}}") + "}")));
  }

  private static Arbitrary<Generated> urls(
      String address, char opener, String separator, Arbitrary<String> values) {
    return Combinators.combine(Arbitraries.of("user=", "password=", "maxRows="), values)
        .as(String::concat)
        .list()
        .ofMaxSize(5)
        .map(settings -> new Generated(address, opener, separator, settings));
  }

  @Property(seed = "5")
  void theRestStaysByteForByte(@ForAll("urls") Generated generated, @ForAll int place)
      throws SQLException {
    List<String> mixed = new ArrayList<>(generated.settings());
    mixed.add(Math.floorMod(place, mixed.size() + 1), "stopOnErrors=5");
    mixed.add(Math.floorMod(place / 7, mixed.size() + 1), "winnow.ONSTOP=Commit");

    WinnowUrl url = WinnowUrl.parse("jdbc:winnow:" + generated.with(mixed), null);

    assertThat(url.vendorUrl()).isEqualTo("jdbc:" + generated.with(generated.settings()));
    assertThat(url.options().errorLimit()).hasValue(5);
    assertThat(url.options().onStop()).isEqualTo(Options.OnStop.COMMIT);
  }

  @Provide
  Arbitrary<String> passwords() {
    return Arbitraries.strings().withChars("ab=%+ ?&;@:/é").ofMaxLength(8).map("p"::concat);
  }

  @Property(seed = "6")
  void anEncodedPasswordIsKnownInBothForms(@ForAll("passwords") String password)
      throws SQLException {
    String encoded = URLEncoder.encode(password, StandardCharsets.UTF_8);
    for (String rest : List.of("u:" + encoded + "@h/d", "h/d?password=" + encoded + "&a=1")) {
      assertThat(WinnowUrl.parse("jdbc:winnow:mysql://" + rest, null).secrets())
          .contains(password, encoded);
    }
  }
}
