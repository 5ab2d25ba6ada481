package dev.winnow.it.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow;
import dev.winnow.it.manual.Page.Block;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Keeps the manual from showing what no test runs, and from falling behind the product. */
class ManualTest {
  /** Their commands build and measure Winnow itself, which a test cannot do from inside. */
  private static final Set<String> FOR_MAINTAINERS =
      Set.of("docs/architecture.md", "docs/reference/performance.md");

  private static final Set<String> NOT_SOURCE = Set.of(".git", "target", "node_modules");

  // The repository's files, by their paths from its root.
  private static final Map<String, String> FILES = new TreeMap<>();

  @BeforeAll
  static void readTheRepository() throws IOException {
    Files.walkFileTree(
        Page.ROOT,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes about) {
            return !folder.equals(Page.ROOT) && NOT_SOURCE.contains(folder.getFileName().toString())
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes about)
              throws IOException {
            if (about.isRegularFile() && about.size() < 1 << 20) {
              FILES.put(name(file), new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
            }
            return FileVisitResult.CONTINUE;
          }
        });
  }

  @Test
  void aTestRunsEveryBlock() throws IOException {
    List<String> programs =
        sources(".*src/test/.*|examples/.*(?<!\\.md)").map(ManualTest::bare).toList();
    List<String> guides =
        Stream.concat(GuidesTest.ON_H2.stream(), GuidesTest.ON_SERVERS.stream())
            .map(GuidesTest.Guide::page)
            .toList();
    List<String> unclaimed = new ArrayList<>();
    for (Page page : pages("README\\.md|CHANGELOG\\.md|docs/.*\\.md")) {
      if (FOR_MAINTAINERS.contains(page.name())) {
        continue;
      }
      assertThat(page.inProse("\\n\\n( {4}.*)")).as("indented code in %s", page).isEmpty();
      for (Block block : page.blocks()) {
        String text = bare(block.text());
        boolean claimed =
            (block.isShell() || block.file() != null)
                ? page.name().equals(TutorialTest.PAGE)
                    || (guides.contains(page.name()) && GuidesTest.takes(block))
                    || block.text().lines().allMatch(ManualTest::ciRuns)
                : programs.stream().anyMatch(program -> program.contains(text));
        if (!claimed) {
          unclaimed.add(page + ":\n" + block.text());
        }
      }
    }

    assertThat(unclaimed).isEmpty();
  }

  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : pages(".*\\.md")) {
      Path own = Page.ROOT.resolve(page.name());
      for (String link : page.links()) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? own : own.resolveSibling(parts[0]).normalize();
        if (!Files.exists(target)
            || (parts.length > 1 && !Page.of(name(target)).anchors().contains(parts[1]))) {
          broken.add(page + ": " + link);
        }
      }
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void theSourceNamesOnlyPagesThatExist() {
    assertThat(found("(?<![\\w/.])docs/[\\w/-]+\\.md", ".*(src/.*|\\.ci/.*|pom\\.xml)"))
        .isNotEmpty()
        .isSubsetOf(FILES.keySet());
  }

  @Test
  void theIndexListsEveryPage() throws IOException {
    assertThat(Page.of("docs/README.md").links())
        .containsAll(
            pages("docs/(?!README).*\\.md").stream()
                .map(page -> page.name().substring("docs/".length()))
                .toList());
  }

  @Test
  void troubleshootingExplainsEachCodeOfTheSource() throws IOException {
    assertThat(Page.of("docs/troubleshooting.md").inProse("## (WN\\d+): [^#]*\\| Cause \\| Remedy"))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(found("WN\\d{3}", ".*src/main/.*"));
  }

  @Test
  void theManualNamesEveryFlag() {
    assertThat(found("--[a-z][a-z-]+", "docs/(guides|reference)/.*"))
        .containsAll(flags(Winnow.commandLine()).toList());
  }

  private static Stream<String> flags(CommandLine command) {
    return Stream.concat(
        command.getCommandSpec().options().stream()
            .filter(flag -> !flag.hidden() && !flag.usageHelp() && !flag.versionHelp())
            .map(flag -> flag.longestName())
            .filter(name -> name.startsWith("--")),
        command.getSubcommands().values().stream().flatMap(ManualTest::flags));
  }

  /** Whether a line of {@code .ci/run} has this command, perhaps with more flags. */
  private static boolean ciRuns(String command) {
    List<String> words = List.of(command.replaceFirst(" *#.*", "").split(" "));
    return FILES
        .get(".ci/run")
        .lines()
        .anyMatch(line -> List.of(line.split(" ")).containsAll(words));
  }

  private static List<String> found(String pattern, String files) {
    Pattern wanted = Pattern.compile(pattern);
    return sources(files)
        .flatMap(text -> wanted.matcher(text).results())
        .map(MatchResult::group)
        .distinct()
        .toList();
  }

  private static Stream<String> sources(String names) {
    return FILES.keySet().stream().filter(name -> name.matches(names)).map(FILES::get);
  }

  private static List<Page> pages(String names) throws IOException {
    List<Page> pages = new ArrayList<>();
    for (String name : FILES.keySet()) {
      if (name.matches(names)) {
        pages.add(Page.of(name));
      }
    }
    return pages;
  }

  private static String name(Path file) {
    return Page.ROOT.relativize(file).toString().replace('\\', '/');
  }

  private static String bare(String text) {
    return text.replaceAll("\\s+", "");
  }
}
