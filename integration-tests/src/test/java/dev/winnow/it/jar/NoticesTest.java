package dev.winnow.it.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.WinnowDriver;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each library that Winnow ships has its notice, in whatever carries it. */
class NoticesTest {
  private static final String VERSION = WinnowDriver.class.getPackage().getImplementationVersion();
  private static final Path ROOT = Path.of("..");
  private static final Path NOTICES = ROOT.resolve("licenses/THIRD-PARTY.txt");
  private static final Pattern RESOLVED = Pattern.compile("([\\w.-]+):([\\w.-]+):jar:([^:]+):");
  private static final Pattern LEGAL = Pattern.compile("(?i).*(license|notice)[^/]*(?<!\\.class)");

  @BeforeEach
  void needsTheJars() {
    assumeTrue(VERSION != null, "mvn verify builds the jars; mvn test does not");
  }

  @Test
  void theListNamesExactlyTheLibrariesThatAreShipped() throws IOException {
    List<String> listed =
        Files.readAllLines(NOTICES).stream().filter(line -> line.matches("\\S+:\\S+")).toList();
    // It is inside the driver's jar.
    List<String> shipped = new ArrayList<>(List.of("com.google.code.gson:gson"));
    for (MatchResult library : libraries()) {
      String name = library.group(1) + ":" + library.group(2);
      // The list has a version where users are entitled to that version's source.
      shipped.add(listed.contains(name) ? name : name + ":" + library.group(3));
    }

    assertThat(listed)
        .as("Read the library's licence, and enter it in licenses/THIRD-PARTY.txt")
        .containsExactlyInAnyOrderElementsOf(shipped);
  }

  @Test
  void theDriversJarHasItsLicenceAndGsonsNotice() throws IOException {
    Map<String, String> texts = legalTexts("driver/target/winnow-driver-" + VERSION + ".jar");

    assertThat(texts).containsEntry("META-INF/LICENSE", Files.readString(ROOT.resolve("LICENSE")));
    assertThat(texts.get("META-INF/NOTICE")).contains("Gson");
  }

  @Test
  void theProxysJarKeepsEveryTextOfTheLibrariesInIt() throws IOException {
    String path = "proxy-server/target/winnow-proxy-server-" + VERSION + ".jar";
    Map<String, String> kept = legalTexts(path);
    List<String> inside = new ArrayList<>();
    try (ZipFile proxy = new ZipFile(ROOT.resolve(path).toFile())) {
      for (MatchResult library : libraries()) {
        String jar = "cli/target/lib/" + library.group(2) + ".jar";
        if (holdsClassesOf(proxy, jar)) {
          inside.add(library.group(2));
          legalTexts(jar)
              .forEach((name, text) -> assertThat(kept.get(name)).as(jar + name).contains(text));
        }
      }
    }

    assertThat(inside).contains("mysql-connector-j", "postgresql", "bcprov-jdk18on");
    assertThat(kept.get("META-INF/LICENSE")).startsWith(Files.readString(ROOT.resolve("LICENSE")));
    for (String name : NOTICES.getParent().toFile().list()) {
      assertThat(kept)
          .containsEntry(
              "META-INF/licenses/" + name, Files.readString(NOTICES.resolveSibling(name)));
    }
  }

  private static List<MatchResult> libraries() throws IOException {
    return RESOLVED
        .matcher(Files.readString(ROOT.resolve("cli/target/libraries.txt")))
        .results()
        .filter(library -> !library.group(1).equals("dev.winnow"))
        .toList();
  }

  private static boolean holdsClassesOf(ZipFile whole, String jar) throws IOException {
    try (ZipFile part = new ZipFile(ROOT.resolve(jar).toFile())) {
      return part.stream()
          .map(ZipEntry::getName)
          .anyMatch(name -> name.endsWith(".class") && whole.getEntry(name) != null);
    }
  }

  private static Map<String, String> legalTexts(String jar) throws IOException {
    Map<String, String> texts = new TreeMap<>();
    try (ZipFile zip = new ZipFile(ROOT.resolve(jar).toFile())) {
      for (ZipEntry entry : zip.stream().filter(each -> !each.isDirectory()).toList()) {
        if (LEGAL.matcher(entry.getName()).matches()
            || entry.getName().startsWith("META-INF/licenses/")) {
          texts.put(
              entry.getName(),
              new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8));
        }
      }
    }
    return texts;
  }
}
