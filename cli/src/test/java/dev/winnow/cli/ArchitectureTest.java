package dev.winnow.cli;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the command line to the arrows between its packages, and to its share of the driver. */
class ArchitectureTest {
  private static final String CLI = "dev.winnow.cli.";
  private static final String INTERNAL = "dev.winnow.internal.";
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.winnow.cli");

  /** Each package below the entry point's, and those that it may use. */
  private static final Map<String, String> ARROWS =
      Map.ofEntries(
          entry("command", ""),
          entry("json", ""),
          entry("convert", "command"),
          entry("loader", "command convert"),
          entry("file", "command convert json loader"),
          entry("format", "command convert file json loader"),
          entry("input", "command convert file format loader"),
          entry("schema", "command convert file input loader"),
          entry("order", "command file loader"),
          entry(
              "load",
              "command convert file format input json loader order rejects.replay rejects.source schema"),
          entry("plan.definition", "command input load"),
          entry("plan.journal", "command load plan.definition"),
          entry("plan", "command input json load plan.definition plan.journal"),
          entry("rejects.source", "command json"),
          entry("rejects.sheets", "command convert file input json loader rejects.source"),
          entry("rejects.replay", "command convert json loader rejects.sheets rejects.source"),
          entry("rejects", "command json loader rejects.replay rejects.sheets rejects.source"),
          entry("runs", "command"),
          entry("demo", "command"));

  /** The driver's internal types that it may use, by package. Rows go only through the first. */
  private static final Map<String, String> DRIVER_TYPES =
      Map.ofEntries(
          Map.entry(
              "wrapper",
              "DirectConnection ExplainedException LoadConnection CommandKeys PreparedInsert ScriptStatement SetupStatement"),
          Map.entry("options", "Options TolerantTables WinnowUrl"),
          Map.entry("schema", "KeySpace KeyValues Link Schema Table UniqueKey"),
          Map.entry(
              "backend",
              "Backend Column DatabaseError Row RowSource SharedObjects Sql TableFacts TableId TemporaryFile Upsert"),
          Map.entry(
              "dialect",
              "Coercion DatabaseTraits Dialect ErrorCode OwnTableSyntax SessionLock SessionProfile TableInsertTraits ValueKind ValueRules"),
          Map.entry("ledger", "LedgerAdmin LedgerTables OwnTable Receipts SharedCount SideSession"),
          Map.entry("binding", "PlainValues SourceCodec ValueCodec"),
          Map.entry(
              "reject", "CommitStatus Device JsonValues RejectTable RotatedFiles SessionReader"),
          Map.entry("sql", "Identifier"),
          Map.entry("store", "ByteSink Hashes LongMap"),
          Map.entry("write", "Fault"));

  @Test
  void eachPackageUsesOnlyThoseBelowIt() {
    assertThat(packages(CODE.stream())).containsExactlyInAnyOrderElementsOf(ARROWS.keySet());
    ARROWS.forEach(
        (own, allowed) ->
            assertThat(
                    packages(
                        usedBy(
                            CODE.stream().filter(type -> type.getPackageName().equals(CLI + own)))))
                .as(own)
                .isSubsetOf(List.of((own + " " + allowed).split(" "))));
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.winnow.(**)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void onlyTheListedTypesOfTheDriverAreUsed() {
    assertThat(
            usedBy(CODE.stream())
                .map(type -> type.getName().replaceFirst("\\$.*", ""))
                .filter(name -> name.startsWith(INTERNAL))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(
            DRIVER_TYPES.entrySet().stream()
                .flatMap(
                    types ->
                        Stream.of(types.getValue().split(" "))
                            .map(name -> INTERNAL + types.getKey() + "." + name))
                .toList());
  }

  private static Stream<JavaClass> usedBy(Stream<JavaClass> types) {
    return types
        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
        .map(Dependency::getTargetClass)
        .map(JavaClass::getBaseComponentType);
  }

  private static List<String> packages(Stream<JavaClass> types) {
    return types
        .map(JavaClass::getPackageName)
        .filter(name -> name.startsWith(CLI))
        .map(name -> name.substring(CLI.length()))
        .distinct()
        .toList();
  }
}
