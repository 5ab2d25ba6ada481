package dev.winnow.it.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.WinnowDriver;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Jvm;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The vendor's own URL is Winnow's if it carries a {@code winnow.} option. */
class VendorUrlTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";

  @TempDir Path folder;

  /**
   * Opens each URL as a tool would that knows no driver, and prints what comes of a dirty batch.
   */
  public static void main(String[] urls) {
    for (String url : urls) {
      try (Connection connection = DriverManager.getConnection(url)) {
        Cases.batch(connection, "t", Cases.row(1), Cases.row(1));
        System.out.println("> loaded");
      } catch (SQLException failure) {
        System.out.println("> " + failure.getSQLState());
      } catch (IllegalStateException refusal) {
        System.out.println("> refused with " + ((SQLException) refusal.getCause()).getSQLState());
      }
    }
  }

  private String rejectFile() {
    return "winnow.rejectFile=" + folder.resolve("rejects.jsonl");
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "SQLITE", "POSTGRESQL", "MYSQL", "MARIADB"})
  void theNamedDriverTakesOptionsFromTheUrlOrItsProperties(Database kind) throws SQLException {
    Driver driver = new WinnowDriver();
    Properties properties = new Properties();
    properties.setProperty("Winnow.maxErrors", "0");
    properties.setProperty("rejectFile", folder.resolve("other.jsonl").toString());
    try (TestDatabase db = kind.create()) {
      db.execute(TABLE);
      String url = db.url(rejectFile() + "&stopOnErrors=5");

      try (Connection byUrl = driver.connect(url, null);
          Connection byProperties = driver.connect(db.url(), properties)) {
        Cases.batch(byUrl, "t", Cases.row(1), Cases.row(1));
        Cases.stop(() -> Cases.batch(byProperties, "t", Cases.row(2), Cases.row(2)));
      }

      assertThat(driver.acceptsURL(url)).isTrue();
      assertThat(db.rows("SELECT id FROM t")).containsExactly("1");
      assertThat(Cases.read(folder.resolve("rejects.jsonl"))).hasSize(1);
      Cases.failure("WN002", () -> driver.connect(db.url("winnow.stopOnError=5"), null));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://winnow.example/winnow.db?user=winnow.x&stopOnErrors=5",
        "jdbc:sqlite:winnow.db",
        "jdbc:sqlserver://host;password={a;winnow.job=b}",
        "winnow.job=a"
      })
  void aUrlWithoutSuchAnOptionIsNeverTouched(String url) throws SQLException {
    assertThat(new WinnowDriver().acceptsURL(url)).isFalse();
    assertThat(new WinnowDriver().connect(url, new Properties())).isNull();
  }

  @Test
  void asAnAgentItComesBeforeTheVendorAndNeverLeavesItsUrlToIt() throws Exception {
    Path jar = driverJar();
    Path vendor = locationOf(org.postgresql.Driver.class);
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      db.execute(TABLE);
      String missing = db.url(rejectFile()).replaceFirst("/\\w+\\?", "/missing?");
      ProcessBuilder program =
          Jvm.builder(
              System.getProperty("java.home"),
              VendorUrlTest.class,
              db.url(),
              db.url(rejectFile()),
              db.url("winnow.stopOnError=5"),
              missing,
              missing + "&winnow.checkpoint=a");
      List<String> command = program.command();
      int classPath = command.indexOf("-cp") + 1;
      command.set(classPath, vendor + File.pathSeparator + command.get(classPath));
      command.add(1, "-javaagent:" + jar);

      assertThat(Jvm.outputOf(program.start()).lines().filter(line -> line.startsWith("> ")))
          .containsExactly(
              "> 23505", "> loaded", "> refused with WN002", "> 3D000", "> refused with 3D000");
    }
  }

  /** Starts Spring Boot in a class loader of its own, as a fat jar does. */
  public static final class FatJar {
    private FatJar() {}

    public static void main(String[] libraries) throws Exception {
      List<URL> urls = new ArrayList<>();
      for (String library : libraries) {
        urls.add(Path.of(library).toUri().toURL());
      }
      ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new));
      Thread.currentThread().setContextClassLoader(loader);
      String[] settings = {"--spring.datasource.url=jdbc:h2:mem:a;winnow.stopOnErrors=5"};
      Object context =
          loader
              .loadClass("org.springframework.boot.SpringApplication")
              .getMethod("run", Class.class, String[].class)
              .invoke(null, Object.class, settings);
      Object environment = context.getClass().getMethod("getEnvironment").invoke(context);
      Method property =
          loader
              .loadClass("org.springframework.core.env.PropertyResolver")
              .getMethod("getProperty", String.class);
      System.out.println(
          "> " + property.invoke(environment, "spring.datasource.driver-class-name"));
    }
  }

  @Test
  void springBootInItsOwnClassLoaderStartsUnderTheAgentAndChoosesWinnow() throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-javaagent:" + driverJar(),
                "-cp",
                locationOf(FatJar.class).toString(),
                FatJar.class.getName()));
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(
            jar ->
                jar.matches(
                    ".*(spring-(boot|context|aop|beans|core|expression)|commons-logging|micrometer-\\w+)-[\\d.]+jar"))
        .forEach(command::add);

    assertThat(Jvm.outputOf(new ProcessBuilder(command).redirectErrorStream(true).start()))
        .contains("> " + WinnowDriver.class.getName());
  }

  private static Path driverJar() throws URISyntaxException {
    Path jar = locationOf(WinnowDriver.class);
    assumeTrue(jar.toString().endsWith(".jar"), "mvn verify builds the jar; mvn test does not");
    return jar;
  }

  private static Path locationOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
