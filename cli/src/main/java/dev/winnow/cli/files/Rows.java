package dev.winnow.cli.files;

import dev.winnow.internal.backend.DatabaseError;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Rows, one after another. */
public interface Rows extends Closeable {
  /** Null after the last. */
  @Nullable FileRow next() throws IOException, SQLException, DatabaseError;
}
