package dev.winnow.internal.agent;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets a Spring Boot application start that has a class loader of its own, as a fat jar does. Boot
 * finds Winnow's hook in the agent's jar, whose loader cannot see the interface that the hook
 * implements. So the hook is defined in Boot's loader before Boot asks for it.
 */
final class SpringHookLoader implements ClassFileTransformer {
  private static final String BOOT = "org/springframework/boot/SpringApplication";
  private static final String HOOK = "/dev/winnow/internal/spring/DriverClassDefault.class";

  private final Instrumentation instrumentation;

  SpringHookLoader(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] code) {
    if (BOOT.equals(name) && loader != null && !loader.equals(getClass().getClassLoader())) {
      try {
        defineHook(loader);
      } catch (IOException | ReflectiveOperationException failure) {
        System.getLogger("dev.winnow")
            .log(
                System.Logger.Level.WARNING,
                "Winnow's agent cannot serve this Spring Boot application. Name dev.winnow.WinnowDriver as the driver class in its place.",
                failure);
      }
    }
    return null;
  }

  private void defineHook(ClassLoader loader) throws IOException, ReflectiveOperationException {
    instrumentation.redefineModule(
        ClassLoader.class.getModule(),
        Set.of(),
        Map.of(),
        Map.of("java.lang", Set.of(getClass().getModule())),
        Set.of(),
        Map.of());
    Method define =
        ClassLoader.class.getDeclaredMethod(
            "defineClass", String.class, byte[].class, int.class, int.class);
    define.setAccessible(true);
    try (InputStream in = Objects.requireNonNull(getClass().getResourceAsStream(HOOK))) {
      byte[] hook = in.readAllBytes();
      define.invoke(loader, null, hook, 0, hook.length);
    }
  }
}
