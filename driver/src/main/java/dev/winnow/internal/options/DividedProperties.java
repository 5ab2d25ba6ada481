package dev.winnow.internal.options;

import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Connection properties, divided between Winnow and the vendor. */
record DividedProperties(OptionValues winnow, Properties vendor) {
  static DividedProperties of(@Nullable Properties info) throws SQLException {
    DividedProperties own = new DividedProperties(new OptionValues(), new Properties());
    if (info == null) {
      return own;
    }
    for (Map.Entry<Object, Object> entry : info.entrySet()) {
      own.add(entry.getKey(), entry.getValue());
    }
    DividedProperties defaults = new DividedProperties(new OptionValues(), own.vendor);
    for (String name : info.stringPropertyNames()) {
      if (!info.containsKey(name)) {
        defaults.add(name, info.getProperty(name));
      }
    }
    refuseUnreadableDefaults(info);
    own.winnow.fallBackOn(defaults.winnow);
    return own;
  }

  private void add(Object key, Object value) throws SQLException {
    Option option = key instanceof String name ? OptionNames.resolve(name) : null;
    if (option == null) {
      vendor.put(key, value);
    } else {
      winnow.put(option, value.toString());
    }
  }

  /** Properties lists a default that is no String, but has no way to give its value. */
  private static void refuseUnreadableDefaults(Properties info) throws SQLException {
    Iterable<?> names;
    try {
      names = Collections.list(info.propertyNames());
    } catch (ClassCastException keyIsNoString) {
      return;
    }
    for (Object key : names) {
      String name = key.toString();
      boolean unreadable = !info.containsKey(name) && info.getProperty(name) == null;
      Option option = unreadable ? OptionNames.resolve(name) : null;
      if (option != null) {
        throw option.error("cannot be read from the properties' defaults; give it as a String");
      }
    }
  }
}
