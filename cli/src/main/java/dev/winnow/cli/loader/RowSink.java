package dev.winnow.cli.loader;

import java.io.IOException;
import java.sql.SQLException;

/** Takes rows, one after another. */
public interface RowSink {
  void add(InputRow row) throws IOException, SQLException;
}
