package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.ReturnedResultSet;
import dev.winnow.internal.answer.ReturnedTable;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.InsertForm;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The results of a statement that Winnow ran, and the vendor's statement knows nothing of. */
final class OwnResults {
  long count;
  @Nullable ResultSet rows;
  @Nullable ReturnedTable keys;
  @Nullable SQLWarning warnings;

  OwnResults(long count) {
    this.count = count;
  }

  /** Takes what an insert gave back, as the vendor would offer it. */
  void returned(ReturnedTable table, InsertForm form, Dialect dialect, Statement statement) {
    boolean asKeys =
        form.text().returning() == null
            || (form.keys().any() && dialect.has(Trait.KEYS_ARE_WHOLE_ROWS));
    if (asKeys) {
      keys = table;
    } else {
      rows = ReturnedResultSet.of(table, statement);
    }
  }

  void moveOn(boolean closeRows) throws SQLException {
    if (rows != null && closeRows) {
      rows.close();
    }
    rows = null;
    count = -1;
  }
}
