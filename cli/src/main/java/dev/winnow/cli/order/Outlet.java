package dev.winnow.cli.order;

import dev.winnow.cli.loader.InputRow;
import java.io.IOException;
import java.sql.SQLException;

/** Takes rows in their final order. */
public interface Outlet {
  void add(InputRow row) throws IOException, SQLException;

  /** No later row belongs to the hierarchy of an earlier one. */
  void endRound() throws IOException, SQLException;
}
