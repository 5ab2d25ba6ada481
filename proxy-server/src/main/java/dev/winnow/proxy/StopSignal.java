package dev.winnow.proxy;

import dev.winnow.proxy.server.settings.SettingException;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/**
 * Catches SIGTERM and SIGINT while it is open. A shutdown hook would not do: the JVM would exit
 * with 143, and the hooks of logging and H2 would run while statements are still finishing.
 */
final class StopSignal implements AutoCloseable {
  private final CountDownLatch received = new CountDownLatch(1);
  private final Map<Object, Object> earlierHandlers = new HashMap<>();
  private final Method handle;

  // By reflection, because javac's warning about sun.misc cannot be turned off.
  StopSignal() {
    try {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      handle = signalType.getMethod("handle", signalType, handlerType);
      var countDown =
          MethodHandles.publicLookup()
              .bind(received, "countDown", MethodType.methodType(void.class));
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType, MethodHandles.dropArguments(countDown, 0, signalType));
      for (String name : List.of("TERM", "INT")) {
        Object signal = signalType.getConstructor(String.class).newInstance(name);
        earlierHandlers.put(signal, handle.invoke(null, signal, handler));
      }
    } catch (ReflectiveOperationException failure) {
      throw new SettingException(
          "This Java does not let the proxy catch SIGTERM. Use one with the module jdk.unsupported, and leave out -Xrs.");
    }
  }

  void await() throws InterruptedException {
    received.await();
  }

  @Override
  public void close() {
    try {
      for (Map.Entry<Object, Object> earlier : earlierHandlers.entrySet()) {
        handle.invoke(null, earlier.getKey(), earlier.getValue());
      }
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("A signal that was caught cannot be let go.", failure);
    }
  }
}
