package dev.winnow.internal.agent;

import dev.winnow.WinnowDriver;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Puts Winnow first in {@code DriverManager}, which asks its drivers in the order they came. */
public final class Agent {
  private Agent() {}

  /** Runs before the application, and changes no class. */
  public static void premain(@Nullable String arguments, Instrumentation instrumentation)
      throws IllegalAccessException {
    instrumentation.addTransformer(new SpringHookLoader(instrumentation));
    MethodHandles.lookup().ensureInitialized(WinnowDriver.class);
  }
}
