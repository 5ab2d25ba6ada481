package dev.winnow.cli.files;

import java.io.Closeable;
import dev.winnow.internal.backend.DatabaseError;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import java.sql.SQLException;
/** Rows, one after another. */
public interface Rows extends Closeable {
  /** Null after the last. */
  @Nullable FileRow next() throws IOException, SQLException, DatabaseError;
}
