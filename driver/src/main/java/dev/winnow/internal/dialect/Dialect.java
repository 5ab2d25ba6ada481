package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Syntax;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that differs by database: its errors, its catalog, and its ways with transactions, keys and
 * values. Nothing outside the {@code vendor} package asks which database it has; it asks its
 * dialect, or the {@link DatabaseTraits} where a flag is enough.
 *
 * <p>A default assumes only what the SQL and JDBC standards promise, so a new database starts slow
 * and safe. Implementations hold no state, and are shared between threads.
 */
public interface Dialect {
  /** No row has this key, nor any that a client would count on from it for a statement's rows. */
  long UNUSED_KEY = 1L << 62;

  /**
   * Judges an error by this database's allow-list.
   *
   * @return null unless the error is known to be one row's fault
   */
  @Nullable RowError rowError(DatabaseError error);

  /** Whether the database has rolled back the whole transaction when it reports this error. */
  boolean endsTransaction(DatabaseError error);

  /** Whether the error says that the user lacks a privilege. */
  default boolean deniesAccess(DatabaseError error) {
    return error.state().equals("42501");
  }

  /** Whether the statement was refused because an earlier error has aborted the transaction. */
  default boolean transactionAborted(DatabaseError error) {
    return false;
  }

  /** Whether a commit that fails with this error has aborted the transaction. */
  default boolean failedCommitAborts(DatabaseError error) {
    return false;
  }

  /** Whether a query failed for its operands: their values, types or collations. */
  default boolean badOperands(DatabaseError error) {
    return error.state().startsWith("22");
  }

  /** Whether the statement or one of its values is wrong, while the session is sound. */
  default boolean badStatement(DatabaseError error) {
    return Stream.of("07", "0A", "21", "22", "42", "HYC00").anyMatch(error.state()::startsWith);
  }

  /** Whether connecting failed because another process has the database's file open. */
  default boolean fileInUse(DatabaseError error) {
    return false;
  }

  /** What an error says, in one line. */
  default String summary(DatabaseError error) {
    return error.message().lines().findFirst().orElse("");
  }

  /** Reads the session's lexical rules, which settings such as {@code sql_mode} change. */
  Syntax syntax(CatalogSource source) throws DatabaseError;

  /**
   * Describes the table that a statement in this session would mean by this name.
   *
   * @return null if there is none
   */
  default @Nullable TableFacts describe(CatalogSource source, List<Identifier> name)
      throws DatabaseError {
    return source.standardMetadata(name);
  }

  /**
   * Whether a statement commits the open transaction before it runs, as DDL does on some databases.
   *
   * @param words the statement's first words, in upper case
   */
  default boolean commitsImplicitly(List<String> words) {
    return false;
  }

  /** Whether two names mean one savepoint. A name given through JDBC counts as quoted. */
  default boolean sameSavepoint(Identifier one, Identifier other) {
    return (one.quoted() && other.quoted())
        ? one.text().equals(other.text())
        : one.text().equalsIgnoreCase(other.text());
  }

  /** Spells a name from the catalog so that a statement means exactly it. */
  default String quote(String name) {
    return QuotedNames.doubleQuoted(name);
  }

  /** Spells a table's name so that it means that table whatever the session's default schema. */
  default String quote(TableId table) {
    return QuotedNames.qualified(table, this::quote);
  }

  /** How this database and its client behave, where a value is enough to say it. */
  default DatabaseTraits traits() {
    return DatabaseTraits.CAUTIOUS;
  }

  default boolean has(DatabaseTraits.Trait trait) {
    return traits().has(trait);
  }

  /**
   * Makes the session's "last generated key" one that no row holds, after a row was skipped.
   *
   * @param identity the skipped row's identity column
   * @param several whether the application would count on from that key, for a statement's rows
   * @return the value that the session now reports; null if it has no such function
   */
  default @Nullable Object invalidateLastKey(
      Backend backend, TableId table, String identity, boolean several, Placeholder placeholder)
      throws DatabaseError {
    return null;
  }

  /**
   * Says why the transaction is gone, when the rollback after a row's error has failed.
   *
   * @param refusal the row's error, if the database gave one
   */
  default DatabaseError whyLost(@Nullable DatabaseError refusal, DatabaseError rollbackFailure) {
    return rollbackFailure;
  }

  /**
   * As {@link #invalidateLastKey}, for a key that a default or a trigger may take from a sequence.
   *
   * @return a key that the default gave, and that no row holds; null if there is none
   */
  default @Nullable Object invalidateSequence(Backend backend, TableId table, Column key)
      throws DatabaseError {
    return null;
  }

  /** Sets the session's last key, where a statement of several rows leaves that of its first. */
  default void setLastKey(Backend backend, Object key) throws DatabaseError {}

  /**
   * Makes the session report a key that an earlier session generated, or else none that a row
   * holds.
   *
   * @param key the identity column's value
   */
  default void restoreLastKey(Backend backend, TableId table, String identity, Object key)
      throws DatabaseError {
    invalidateLastKey(backend, table, identity, false, () -> key);
  }

  default OwnTableSyntax ownTableSyntax() {
    return OwnTableSyntax.STANDARD;
  }

  /** Reads what happens to a row on its way into a table. */
  default TableInsertTraits insertTraits(CatalogSource source, TableFacts table)
      throws DatabaseError {
    return TableInsertTraits.UNKNOWN;
  }

  /**
   * Spells a parameter so that an expression sees its value as it would see it in the column.
   *
   * @return text with one {@code ?}; null if that cannot be done for such a column
   */
  default @Nullable String parameterAs(Column column) {
    return null;
  }

  /** Which of its statement's rows an error names, from 0; -1 if none. */
  default int rowNamedBy(DatabaseError error) {
    return -1;
  }

  /**
   * The statement that makes the session's last key that of the last of several rows, as it would
   * be had each been a statement of its own; null if it is that already.
   */
  default @Nullable String lastKeyAfterMerging(int rows) {
    return null;
  }

  /** Gets a new session ready, outside any transaction. */
  default void prepareSession(Backend backend) {}

  /** Makes sure that what has been committed would outlive a kill of this process. */
  default void flushCommits(Backend backend) throws DatabaseError {}

  /** The fetch size that keeps this client from holding a whole result, outside auto-commit. */
  default int streamingFetchSize(String clientName, int rows) {
    return rows;
  }

  default ValueRules valueRules() {
    return ValueRules.STANDARD;
  }

  /** What the client calls the column of a generated key; null if it uses the column's name. */
  default @Nullable String generatedKeyLabel() {
    return null;
  }

  /** The step between the keys that one statement generates. */
  default long identityStep(CatalogSource source) throws DatabaseError {
    return 1;
  }

  /** Makes a key that no row holds. It costs a query, so it is made only if asked for. */
  interface Placeholder {
    @Nullable Object make() throws DatabaseError;
  }
}
