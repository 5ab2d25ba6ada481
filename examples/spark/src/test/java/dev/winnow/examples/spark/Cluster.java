package dev.winnow.examples.spark;

import java.io.IOException;
import java.net.URISyntaxException;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests a session on two executor processes, which start once and end after the last test.
 * Their logs are in {@code target/spark-home/work}.
 */
final class Cluster implements ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == SparkSession.class;
  }

  @Override
  public SparkSession resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .getOrComputeIfAbsent(Running.class, key -> start(), Running.class)
        .spark();
  }

  private static Running start() {
    try {
      SparkHome home = SparkHome.assemble();
      SparkSession spark =
          SparkSession.builder()
              .master("local-cluster[2,1,1024]")
              .config("spark.jars", String.join(",", home.jobJars()))
              .config("spark.ui.enabled", false)
              .config("spark.task.maxFailures", 2)
              .config("spark.sql.warehouse.dir", home.folder().resolve("warehouse").toString())
              // Short-lived JVMs start sooner without the optimising compiler.
              .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
              // Waits for both, or the first to start could take every task.
              .config("spark.cores.max", 2)
              .config("spark.scheduler.minRegisteredResourcesRatio", 1.0)
              .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "3min")
              .getOrCreate();
      return new Running(spark);
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("Could not start Spark", e);
    }
  }

  private record Running(SparkSession spark) implements AutoCloseable {
    @Override
    public void close() {
      List<ProcessHandle> executors =
          ProcessHandle.current()
              .children()
              .filter(child -> child.info().command().orElse("").endsWith("java"))
              .toList();
      spark.stop();
      // Spark only asks them to end, and does not wait.
      for (ProcessHandle executor : executors) {
        executor.destroyForcibly();
        executor.onExit().join();
      }
    }
  }
}
