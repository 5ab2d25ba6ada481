package dev.winnow.internal.metrics;

import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Shows the counters in the platform's MBean server, from the first connection until the driver is
 * deregistered.
 */
public final class JmxRegistration {
  // A runtime made with jlink may lack JMX, and then the class below must stay unloaded.
  private static final boolean POSSIBLE =
      ModuleLayer.boot().findModule("java.management").isPresent();

  private JmxRegistration() {}

  public static void begin() {
    if (POSSIBLE) {
      Bean.register();
    }
  }

  /** An MBean that stayed would keep a stopped web application's classes in memory. */
  public static void end() {
    if (POSSIBLE) {
      Bean.unregister();
    }
  }

  private static final class Bean {
    private static final String NAME = "dev.winnow:type=Counters";
    private static final AtomicBoolean TRIED = new AtomicBoolean();
    private static volatile @Nullable ObjectName registered;

    static void register() {
      boolean done = TRIED.getAndSet(true);
      for (int copy = 1; !done; copy++) {
        try {
          ObjectName name = new ObjectName(copy == 1 ? NAME : NAME + ",copy=" + copy);
          ManagementFactory.getPlatformMBeanServer().registerMBean(Counters.ALL, name);
          registered = name;
          done = true;
        } catch (InstanceAlreadyExistsException ofAnotherClassLoader) {
          // The next name may be free.
        } catch (JMException | SecurityException refused) {
          done = true;
          warn(refused);
        }
      }
    }

    static void unregister() {
      ObjectName name = registered;
      try {
        if (name != null) {
          ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
        }
      } catch (JMException refused) {
        warn(refused);
      }
      registered = null;
      TRIED.set(false);
    }

    private static void warn(Exception refused) {
      System.getLogger("dev.winnow")
          .log(System.Logger.Level.WARNING, "JMX refused Winnow's counters.", refused);
    }
  }
}
