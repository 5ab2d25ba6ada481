package dev.winnow.internal.schema;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a session's {@link Schema} until it may be out of date. */
public final class SchemaCache {
  // Other sessions change the schema unseen, and a pooled connection lives for hours.
  private static final long MAX_AGE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Supplier<Schema> reader;
  private @Nullable Schema schema;
  private long readAt;

  public SchemaCache(Supplier<Schema> reader) {
    this.reader = reader;
  }

  public Schema get() {
    if (schema == null) {
      schema = reader.get();
      readAt = System.nanoTime();
    }
    return schema;
  }

  public void invalidate() {
    schema = null;
  }

  public void invalidateIfOld() {
    if (System.nanoTime() - readAt > MAX_AGE_NANOS) {
      invalidate();
    }
  }
}
