package dev.winnow.internal.binding;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.HashMap;
import java.util.Map;

/** Serialises this process's own objects, and reads them back with the very classes they had. */
final class Serialization {
  private final Map<String, Class<?>> classes = new HashMap<>();

  byte[] write(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          @Override
          protected void annotateClass(Class<?> type) {
            classes.put(type.getName(), type);
          }
        }) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  Object read(byte[] bytes) throws IOException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass described)
              throws ClassNotFoundException {
            Class<?> type = classes.get(described.getName());
            if (type == null) {
              throw new ClassNotFoundException(described.getName());
            }
            return type;
          }
        }) {
      return in.readObject();
    } catch (ClassNotFoundException damaged) {
      throw new IOException(damaged);
    }
  }
}
