package dev.winnow.cli.loader;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Rows, one after another. */
public interface RowReader extends Closeable {
  /** Null after the last. */
  @Nullable InputRow next() throws IOException;
}
