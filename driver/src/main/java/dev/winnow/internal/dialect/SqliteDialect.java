package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.DatabaseError.Origin;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.Syntax.Feature;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQLite 3.26 and later. It has no SQLStates: errors are told by their extended result codes. */
public final class SqliteDialect implements Dialect {
  private static final int PERMISSION = 3;
  private static final int INTERRUPT = 9;
  private static final int IO_ERROR = 10;
  private static final int AUTHORIZATION = 23;

  @Override
  public @Nullable RowError rowError(DatabaseError error) {
    if (error.origin() == Origin.EXECUTION) {
      return SqliteErrors.rowError(error);
    }
    // This is how the client reports a parameter number that the statement does not have.
    return error.getCause() instanceof IndexOutOfBoundsException
        ? null
        : BindingErrors.rowError(error);
  }

  @Override
  public boolean endsTransaction(DatabaseError error) {
    return primaryCode(error) == INTERRUPT || primaryCode(error) == IO_ERROR;
  }

  @Override
  public boolean deniesAccess(DatabaseError error) {
    return primaryCode(error) == PERMISSION || primaryCode(error) == AUTHORIZATION;
  }

  private static int primaryCode(DatabaseError error) {
    return error.code() & 0xff;
  }

  @Override
  public Syntax syntax(CatalogSource source) {
    return Syntax.of(Feature.BACKTICK_NAMES, Feature.BRACKET_NAMES, Feature.NAMED_PARAMETERS);
  }

  @Override
  public @Nullable TableFacts describe(CatalogSource source, List<Identifier> name)
      throws DatabaseError {
    return new SqliteCatalog(source).describe(name);
  }

  @Override
  public boolean commitsImplicitly(List<String> words) {
    return false;
  }

  /** Not double quotes: SQLite takes a double-quoted name that matches nothing for a string. */
  @Override
  public String quote(String name) {
    return Names.backticked(name);
  }
}
