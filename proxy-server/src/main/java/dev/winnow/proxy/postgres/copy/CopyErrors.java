package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.proxy.postgres.CopyChannel;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.copy.format.CsvFields;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Gives a failed write its row and field, and says whether they are at fault. */
public final class CopyErrors {
  private static final Pattern PARAMETER = Pattern.compile("[^\\n]*\\$\\d+[^\\n]*");

  /** Beside class 22, what types raise for input that they cannot read. */
  private static final Set<String> OF_INPUT =
      Set.of("08P01", "3F000", "42601", "42602", "42622", "42704", "42P01", "54000", "54001");

  private CopyErrors() {}

  /** The error with its row and field, and blamed on the row if the field's type raised it. */
  static DatabaseError located(
      DatabaseError sent,
      CopyTarget target,
      List<CopyRow> rows,
      Dialect dialect,
      CopyChannel channel) {
    String context = ServerError.context(sent);
    ErrorContext place = ErrorContext.in(context, target.table().id().name(), target.names());
    if (place == null) {
      return sent;
    }
    int row = row(place.line(), rows);
    // The server counts from the start of this try. Once it has read all, it is past the last row.
    long line = rows.get(row < 0 ? rows.size() - 1 : row).source().line();
    DatabaseError error =
        channel.withContext(sent, place.renumbered(context, row < 0 ? line + 1 : line));
    boolean reading = place.innermost() && (place.field() >= 0 || error.state().equals("22P04"));
    return (reading ? blamed(error, dialect) : error).atValue(place.field()).atRow(row);
  }

  /** Likewise for an INSERT, whose CONTEXT names the parameter that could not be read. */
  public static DatabaseError ofParameters(DatabaseError error, Dialect dialect) {
    return PARAMETER.matcher(ServerError.context(error)).matches() ? blamed(error, dialect) : error;
  }

  private static DatabaseError blamed(DatabaseError error, Dialect dialect) {
    boolean ofInput = error.state().startsWith("22") || OF_INPUT.contains(error.state());
    return !ofInput || dialect.rowError(error) != null
        ? error
        : new DatabaseError(
            DatabaseError.Origin.GUARD,
            error.state(),
            error.code(),
            error.message(),
            error.detail(),
            error.getCause());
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
