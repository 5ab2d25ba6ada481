package dev.winnow;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the code to the table of packages in docs/architecture.md. */
class ArchitectureTest {
  private static final String INTERNAL = "dev.winnow.internal.";
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.winnow");

  private static Map<String, List<String>> documented() throws IOException {
    Map<String, List<String>> arrows = new TreeMap<>();
    Pattern row = Pattern.compile("\\| `(\\w+)` \\|[^|]+\\|([^|]*)\\|");
    for (String line : Files.readAllLines(Path.of("../docs/architecture.md"))) {
      Matcher cells = row.matcher(line);
      if (cells.matches()) {
        arrows.put(
            cells.group(1),
            Pattern.compile("\\w+")
                .matcher(cells.group(2))
                .results()
                .map(MatchResult::group)
                .toList());
      }
    }
    return arrows;
  }

  @Test
  void eachPackageUsesOnlyThoseThatTheDocsAllow() throws IOException {
    Map<String, List<String>> arrows = documented();
    assertThat(
            CODE.stream()
                .map(JavaClass::getPackageName)
                .filter(name -> name.startsWith(INTERNAL))
                .map(name -> name.substring(INTERNAL.length()).replaceFirst("\\..*", ""))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(arrows.keySet());

    arrows.forEach(
        (from, allowed) -> {
          String[] others =
              arrows.keySet().stream()
                  .filter(to -> !to.equals(from) && !allowed.contains(to))
                  .map(to -> INTERNAL + to + "..")
                  .toArray(String[]::new);
          noClasses()
              .that()
              .resideInAPackage(INTERNAL + from + "..")
              .should()
              .dependOnClassesThat()
              .resideInAnyPackage(others)
              .check(CODE);
        });
  }

  @Test
  void theEngineDoesNotKnowJdbc() {
    String[] engine =
        Stream.of(
                "session",
                "guard",
                "checkpoint",
                "outcome",
                "engine",
                "hierarchy",
                "write",
                "limit",
                "schema",
                "reject",
                "ledger",
                "dialect",
                "vendor",
                "backend",
                "sql")
            .map(name -> INTERNAL + name + "..")
            .toArray(String[]::new);

    noClasses()
        .that()
        .resideInAnyPackage(engine)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql", "javax.sql..")
        .check(CODE);
  }

  @Test
  void onlyDialectsLeadsToAVendor() {
    noClasses()
        .that()
        .resideOutsideOfPackage(INTERNAL + "vendor..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(INTERNAL + "vendor.*")
        .check(CODE);
  }

  @Test
  void theCoresClassesFormNoCyclesAndKeepTheirFieldsPrivate() {
    String[] core =
        Stream.of("session", "checkpoint", "engine", "outcome", "limit", "write")
            .map(name -> INTERNAL + name)
            .toArray(String[]::new);
    SliceAssignment byFile =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return List.of(core).contains(type.getPackageName())
                ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                : SliceIdentifier.ignore();
          }

          @Override
          public String getDescription() {
            return "the core's files";
          }
        };

    slices().assignedFrom(byFile).should().beFreeOfCycles().check(CODE);
    fields()
        .that()
        .areDeclaredInClassesThat()
        .resideInAnyPackage(core)
        .and()
        .areNotStatic()
        .and()
        .doNotHaveModifier(JavaModifier.SYNTHETIC)
        .should()
        .bePrivate()
        .check(CODE);
  }

  @Test
  void theDocsNameOnlyClassesThatExist() throws IOException {
    List<String> files = new ArrayList<>();
    for (String module : List.of("driver", "proxy-server", "cli", "integration-tests")) {
      try (Stream<Path> tree = Files.walk(Path.of("..", module, "src"))) {
        tree.forEach(path -> files.add(path.toString().replace('\\', '/')));
      }
    }
    List<String> named =
        Pattern.compile("`((?:\\w+/)*[A-Z][a-z]\\w*)(?:\\.\\w+)?`")
            .matcher(Files.readString(Path.of("../docs/architecture.md")))
            .results()
            .map(name -> "/" + name.group(1) + ".java")
            .toList();

    assertThat(named)
        .hasSizeGreaterThan(50)
        .filteredOn(name -> files.stream().noneMatch(file -> file.endsWith(name)))
        .isEmpty();
  }

  @Test
  void thePublicApiIsWhatTheDocsList() {
    classes()
        .that()
        .resideInAPackage("dev.winnow")
        .and()
        .arePublic()
        .should()
        .haveNameMatching(
            "dev.winnow.(WinnowDataSource(.Builder)?|WinnowDriver|WinnowConnection|WinnowScope|WinnowListener|Report|Reject|RejectKind)")
        .check(CODE);
  }
}
