package dev.winnow.examples.spark;

import dev.winnow.WinnowDriver;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.apache.commons.io.FileUtils;

/**
 * A Spark installation made of the test's class path. It lacks Winnow, the vendors' drivers and the
 * job, which reach the executors as those of {@code spark-submit --jars} do.
 */
record SparkHome(Path folder, List<String> jobJars) {
  private static final List<Class<?>> OF_THE_JOB =
      List.of(
          WinnowDriver.class,
          org.postgresql.Driver.class,
          com.mysql.cj.jdbc.Driver.class,
          org.mariadb.jdbc.Driver.class,
          LoadClaims.class,
          SparkHome.class);

  static SparkHome assemble() throws IOException, URISyntaxException {
    Path folder = Path.of(System.getenv("SPARK_HOME"));
    FileUtils.deleteDirectory(folder.toFile());
    Path jars = Files.createDirectories(folder.resolve("jars"));
    List<Path> ofTheJob = new ArrayList<>();
    List<String> jobJars = new ArrayList<>();
    for (Class<?> type : OF_THE_JOB) {
      Path location = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
      ofTheJob.add(location);
      jobJars.add(asJar(location, folder.resolve(type.getName() + ".jar")).toUri().toString());
    }
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path jar = Path.of(entry);
      if (entry.endsWith(".jar") && !ofTheJob.contains(jar)) {
        Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
      }
    }
    return new SparkHome(folder, jobJars);
  }

  private static Path asJar(Path location, Path jar) throws IOException {
    if (!Files.isDirectory(location)) {
      return location;
    }
    String[] arguments = {"--create", "--file=" + jar, "-C", location.toString(), "."};
    if (ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments) != 0) {
      throw new IOException("Could not pack " + location);
    }
    return jar;
  }
}
