package dev.winnow.internal.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One database session, as the engine sees it. */
public interface Backend extends CatalogSource {
  /** Gets rows of one table ready to be inserted. */
  PreparedWrite prepare(RowBatch rows, WriteOptions writeOptions);

  /** What the application gets back for a row, in the forms that {@link Row#value} uses. */
  List<WriteResult.Cell> returned(Row row, WriteResult result);

  /** Runs a query, and gives its values in the forms that {@link Row#value} uses. */
  List<List<@Nullable Object>> select(Sql query) throws DatabaseError;

  /**
   * A query that gives these rows just as an insert would be given them; null if there is none.
   *
   * @param types those of {@link MergeLimits.Binary}
   */
  default @Nullable Sql asQuery(RowBatch rows, List<String> types) {
    return null;
  }

  /** Runs a query that writes the client's rows, and so can be cancelled as its insert could. */
  default List<List<@Nullable Object>> selectForClient(Sql query) throws DatabaseError {
    return select(query);
  }

  /** Runs a statement that returns no rows. */
  default void execute(Sql statement) throws DatabaseError {
    select(statement);
  }

  /** Runs updates of one text with the values of the client's rows, and gives their counts. */
  default int[] updateAll(List<Sql> statements) throws DatabaseError {
    throw new UnsupportedOperationException("Only the command line's rows have an update rule");
  }

  /** Whether an error has aborted the transaction; null if only a statement would tell. */
  default @Nullable Boolean aborted() {
    return null;
  }

  /** Whether the transaction has been put off so far, so that no error can have ended it. */
  default boolean transactionPutOff() {
    return false;
  }

  /** Sets a savepoint. The name is a plain word that no other savepoint has. */
  void savepoint(String name) throws DatabaseError;

  /** Undoes all since the savepoint, which stays set. */
  void rollBackTo(String name) throws DatabaseError;

  /** Forgets the savepoint and all later ones, keeping their work. */
  void release(String name) throws DatabaseError;

  /** Commits. What follows is in a new transaction, as the application expects. */
  void commit() throws DatabaseError;

  /** Rolls back. What follows is in a new transaction, as the application expects. */
  void rollBack() throws DatabaseError;

  /** The schema or database that unqualified names mean; empty if there is none. */
  String defaultSchema() throws DatabaseError;

  /** A way to put this backend's rows into one temporary file, and to read them back. */
  RowCodec newCodec();
}
