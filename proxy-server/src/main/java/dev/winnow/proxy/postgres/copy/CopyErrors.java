package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.copy.format.CsvFields;
import java.util.List;

/** Gives a failed write its row and field, and says whether they are at fault. */
final class CopyErrors {

  private CopyErrors() {}

  /** The error with its row and field, and blamed on the row if the field's type raised it. */
  static DatabaseError located(
      DatabaseError sent, CopyTarget target, List<CopyRow> rows, ServerConnection server) {
    String context = ServerError.context(sent);
    ErrorContext place = ErrorContext.in(context, target.table().id().name(), target.names());
    if (place == null) {
      return sent;
    }
    int row = row(place.line(), rows);
    // The server counts from the start of this try. Once it has read all, it is past the last row.
    long line = rows.get(row < 0 ? rows.size() - 1 : row).source().line();
    DatabaseError error =
        ServerError.withContext(
            sent, place.renumbered(context, row < 0 ? line + 1 : line), server.parameters());
    boolean reading = place.innermost() && (place.field() >= 0 || error.state().equals("22P04"));
    return (reading ? ServerError.blameValue(error, server.dialect()) : error)
        .atValue(place.field())
        .atRow(row);
  }

  /** The server counts the line ends inside quotes, but not before it has seen a line end. */
  private static int row(int line, List<CopyRow> rows) {
    int last = 0;
    for (int i = 0; i < rows.size(); i++) {
      CopyRow row = rows.get(i);
      last += 1 + (i > 0 && row.insert().fields instanceof CsvFields ? row.breaks : 0);
      if (line <= last) {
        return i;
      }
    }
    return -1;
  }
}
