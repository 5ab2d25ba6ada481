package dev.winnow.cli.loader;

import dev.winnow.internal.backend.DatabaseError;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Rows, one after another. */
public interface RowReader extends Closeable {
  /** Null after the last. */
  @Nullable InputRow next() throws IOException, SQLException, DatabaseError;
}
