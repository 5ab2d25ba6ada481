package dev.winnow.it.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.WinnowDriver;
import dev.winnow.it.support.Cases;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor.Provides;
import java.lang.module.ModuleFinder;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The driver's jar, as users get it. */
class PackagedJarTest {
  private static URL locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  @BeforeEach
  void needsTheJar() {
    assumeTrue(
        locationOf(WinnowDriver.class).getPath().endsWith(".jar"),
        "mvn verify builds the jar; mvn test does not");
  }

  @Test
  void itHoldsNoClassOutsideItsOwnPackage() throws IOException, URISyntaxException {
    try (JarFile jar = new JarFile(new File(locationOf(WinnowDriver.class).toURI()))) {
      List<String> names = jar.stream().map(JarEntry::getName).toList();

      assertThat(names).contains("META-INF/services/java.sql.Driver");
      assertThat(names)
          .filteredOn(name -> name.endsWith(".class"))
          .allMatch(name -> name.startsWith("dev/winnow/") && !name.contains("/generator/"));
    }
  }

  /** One missing class in a service file of Spark's would fail every JDBC job, Winnow's or not. */
  @Test
  void itHoldsEveryClassThatItsServiceFilesName() throws IOException, URISyntaxException {
    Path path = Path.of(locationOf(WinnowDriver.class).toURI());
    Set<Provides> services =
        ModuleFinder.of(path).find("dev.winnow").orElseThrow().descriptor().provides();

    assertThat(services)
        .extracting(Provides::service)
        .containsExactlyInAnyOrder("java.sql.Driver", "org.apache.spark.sql.jdbc.JdbcDialect");
    try (JarFile jar = new JarFile(path.toFile())) {
      assertThat(services)
          .flatExtracting(Provides::providers)
          .allMatch(name -> jar.getEntry(name.replace('.', '/') + ".class") != null);
    }
  }

  @Test
  void itIsSmallAndNamesItsModule() throws IOException, URISyntaxException {
    Path jar = Path.of(locationOf(WinnowDriver.class).toURI());

    assertThat(Files.size(jar)).isLessThanOrEqualTo(2_000_000);
    assertThat(ModuleFinder.of(jar).find("dev.winnow")).isPresent();
  }

  @Test
  void itKeepsTheNamesOfLocalVariablesForDebuggers() throws IOException {
    try (InputStream code = WinnowDriver.class.getResourceAsStream("WinnowDriver.class")) {
      assertThat(new String(code.readAllBytes(), StandardCharsets.ISO_8859_1))
          .contains("LocalVariableTable");
    }
  }

  @Test
  void itHasSourcesAndJavadocBesideIt() throws IOException, URISyntaxException {
    assumeTrue(System.getProperty("quick") == null, "-Dquick builds neither");
    String jar = Path.of(locationOf(WinnowDriver.class).toURI()).toString();
    try (JarFile sources = new JarFile(jar.replaceFirst("\\.jar$", "-sources.jar"));
        JarFile javadoc = new JarFile(jar.replaceFirst("\\.jar$", "-javadoc.jar"))) {
      assertThat(sources.getEntry("dev/winnow/WinnowDriver.java")).isNotNull();
      assertThat(javadoc.stream().map(JarEntry::getName))
          .contains("dev/winnow/WinnowDataSource.html")
          .noneMatch(name -> name.contains("internal"));
    }
  }

  @Test
  void itFindsAVendorThatOnlyTheContextClassLoaderSees(@TempDir Path folder) throws Exception {
    ClassLoader platform = ClassLoader.getPlatformClassLoader();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Path rejects = folder.resolve("rejects.jsonl");
    try (URLClassLoader winnow =
            new URLClassLoader(new URL[] {locationOf(WinnowDriver.class)}, platform);
        URLClassLoader vendor =
            new URLClassLoader(new URL[] {locationOf(org.h2.Driver.class)}, platform)) {
      Thread.currentThread().setContextClassLoader(vendor);
      Driver driver =
          winnow
              .loadClass(WinnowDriver.class.getName())
              .asSubclass(Driver.class)
              .getConstructor()
              .newInstance();

      try (Connection connection =
          driver.connect("jdbc:winnow:h2:mem:;rejectFile=" + rejects, new Properties())) {
        Cases.run(
            connection,
            "CREATE TABLE t (id INT PRIMARY KEY)",
            "INSERT INTO t VALUES (1), (1), (2)");

        assertThat(Cases.numbers(connection, "SELECT id FROM t")).containsExactly(1L, 2L);
      }
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
    assertThat(Cases.read(rejects)).hasSize(1);
  }
}
