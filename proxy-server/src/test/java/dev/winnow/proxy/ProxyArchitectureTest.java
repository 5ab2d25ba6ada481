package dev.winnow.proxy;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.vendor.Dialects;
import org.junit.jupiter.api.Test;

/** Keeps the arrows between the proxy's packages, and from them into the driver. */
class ProxyArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.winnow.proxy");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.winnow.(**)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void neitherProtocolUsesTheOtherAndTheCommonPartsUseNeither() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("command")
        .definedBy("dev.winnow.proxy")
        .layer("mysql")
        .definedBy("dev.winnow.proxy.mysql..")
        .layer("postgres")
        .definedBy("dev.winnow.proxy.postgres..")
        .layer("load")
        .definedBy("dev.winnow.proxy.load..")
        .layer("server")
        .definedBy("dev.winnow.proxy.server..")
        .layer("rows")
        .definedBy("dev.winnow.proxy.rows..", "dev.winnow.proxy.text..")
        .whereLayer("mysql")
        .mayOnlyAccessLayers("load", "server", "rows")
        .whereLayer("postgres")
        .mayOnlyAccessLayers("load", "server", "rows")
        .whereLayer("load")
        .mayOnlyAccessLayers("server")
        .whereLayer("server")
        .mayNotAccessAnyLayer()
        .whereLayer("rows")
        .mayNotAccessAnyLayer()
        .check(CODE);
  }

  @Test
  void whatDiffersByDatabaseComesThroughDialects() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.winnow.internal.vendor..").and(not(equivalentTo(Dialects.class))))
        .check(CODE);
  }

  @Test
  void theEngineIsReachedOnlyThroughTheSession() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "dev.winnow.internal.engine..",
                    "dev.winnow.internal.checkpoint..",
                    "dev.winnow.internal.limit..")
                // The session takes and gives these two.
                .and(not(equivalentTo(Command.class)))
                .and(not(equivalentTo(Savepoints.Mark.class))))
        .check(CODE);
  }
}
