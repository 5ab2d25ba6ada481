package dev.winnow.internal.spark;

import dev.winnow.internal.backend.SqlStates;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of Spark's stock writer at one partition.
 *
 * @param stage names the write: the same for all its attempts, and for no other write
 * @param first whether no attempt at the partition can have come before this one
 */
record SparkTask(String stage, int partition, boolean first) {
  private static final String WRITER = "org.apache.spark.sql.execution.datasources.jdbc.JdbcUtils$";
  // By Spark's context of an attempt. A program may call the writer itself, and more than once.
  private static final Map<Object, Integer> WRITES =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Null unless the writer is the one that connects just now. */
  static @Nullable SparkTask connecting() throws SQLException {
    // The writer also pulls its rows, and their source may connect for purposes of its own.
    StackWalker.StackFrame caller =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(frames -> frames.filter(frame -> writes(frame) || pulls(frame)).findFirst())
            .orElse(null);
    try {
      return caller != null && writes(caller)
          ? running(caller.getDeclaringClass().getClassLoader())
          : null;
    } catch (ReflectiveOperationException failure) {
      throw new SQLException(
          "Winnow cannot tell which task of this Spark is writing, so a retry could load its rows twice. Write through Winnow in foreachPartition, with a checkpoint.",
          SqlStates.CONFIGURATION,
          failure);
    }
  }

  private static boolean writes(StackWalker.StackFrame frame) {
    return frame.getClassName().equals(WRITER) && frame.getMethodName().equals("savePartition");
  }

  private static boolean pulls(StackWalker.StackFrame frame) {
    return frame.getMethodName().equals("hasNext") || frame.getMethodName().equals("next");
  }

  private static SparkTask running(ClassLoader spark) throws ReflectiveOperationException {
    Class<?> contexts = Class.forName("org.apache.spark.TaskContext", true, spark);
    Class<?> environments = Class.forName("org.apache.spark.SparkEnv", true, spark);
    Object task = contexts.getMethod("get").invoke(null);
    Object conf = environments.getMethod("conf").invoke(environments.getMethod("get").invoke(null));
    Method setting = conf.getClass().getMethod("get", String.class);
    // A restarted application may keep its id, and numbers its stages from 0 again.
    String stage =
        setting.invoke(conf, "spark.app.id")
            + "/"
            + setting.invoke(conf, "spark.app.startTime")
            + "/"
            + contexts.getMethod("stageId").invoke(task)
            + "/"
            + WRITES.merge(task, 1, Integer::sum);
    return new SparkTask(
        stage,
        (Integer) contexts.getMethod("partitionId").invoke(task),
        contexts.getMethod("attemptNumber").invoke(task).equals(0)
            && contexts.getMethod("stageAttemptNumber").invoke(task).equals(0));
  }
}
