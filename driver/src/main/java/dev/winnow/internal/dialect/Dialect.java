package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Mentions;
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
public abstract class Dialect implements ValueRules {

  private static final String COLUMN_DEFAULT =
      "SELECT COLUMN_DEFAULT FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND COLUMN_NAME = ?";

  private final DatabaseTraits traits;
  private final OwnTableSyntax ownTableSyntax;

  protected Dialect(DatabaseTraits traits, OwnTableSyntax ownTableSyntax) {
    this.traits = traits;
    this.ownTableSyntax = ownTableSyntax;
  }

  /**
   * Judges an error by this database's allow-list.
   *
   * @return null unless the error is known to be one row's fault
   */
  public abstract @Nullable RowError rowError(DatabaseError error);

  /** Whether the database has rolled back the whole transaction when it reports this error. */
  public abstract boolean endsTransaction(DatabaseError error);

  /** Whether the error says that the user lacks a privilege. */
  public boolean deniesAccess(DatabaseError error) {
    return error.state().equals("42501");
  }

  /** Whether the statement was refused because an earlier error has aborted the transaction. */
  public boolean transactionAborted(DatabaseError error) {
    return false;
  }

  /** Whether a commit that fails with this error has aborted the transaction. */
  public boolean failedCommitAborts(DatabaseError error) {
    return false;
  }

  /** Whether a query failed for its operands: their values, types or collations. */
  public boolean badOperands(DatabaseError error) {
    return error.state().startsWith("22");
  }

  /** Whether the statement or one of its values is wrong, while the session is sound. */
  public boolean badStatement(DatabaseError error) {
    return Stream.of("07", "0A", "21", "22", "42", "HYC00").anyMatch(error.state()::startsWith);
  }

  /** Whether connecting failed because another process has the database's file open. */
  public boolean fileInUse(DatabaseError error) {
    return false;
  }

  /** What an error says, in one line. */
  public String summary(DatabaseError error) {
    return error.message().lines().findFirst().orElse("");
  }

  /** Reads the session's lexical rules, which settings such as {@code sql_mode} change. */
  public abstract Syntax syntax(CatalogSource source) throws DatabaseError;

  /**
   * Describes the table that a statement in this session would mean by this name.
   *
   * @return null if there is none
   */
  public @Nullable TableFacts describe(CatalogSource source, List<Identifier> name)
      throws DatabaseError {
    return source.standardMetadata(name);
  }

  /** As {@link #describe} with {@link #insertTraits}, in as few round trips as can be. */
  public @Nullable TableDescription describeForLoad(CatalogSource source, List<Identifier> name)
      throws DatabaseError {
    TableFacts facts = describe(source, name);
    return facts == null
        ? null
        : new TableDescription(facts, insertTraits(source, facts), List.of(), null);
  }

  /**
   * Text that is equal only for sessions, on any server, that would get the same {@link
   * #describeForLoad description} by this name, triggers, functions and parts aside.
   *
   * @return null if that costs as much as the description
   */
  public @Nullable String descriptionStamp(CatalogSource source, List<Identifier> name)
      throws DatabaseError {
    return null;
  }

  /** Looks for the changes to a table that its traits' stamp cannot show; true if it finds none. */
  public boolean confirmsStamp(CatalogSource source, TableId table, TableInsertTraits traits)
      throws DatabaseError {
    return true;
  }

  /**
   * Whether a statement commits the open transaction before it runs, as DDL does on some databases.
   *
   * @param words the statement's first words, in upper case
   */
  public boolean commitsImplicitly(List<String> words) {
    return false;
  }

  /** Whether two names mean one savepoint. A name given through JDBC counts as quoted. */
  public boolean sameSavepoint(Identifier one, Identifier other) {
    boolean exact = one.quoted() && other.quoted() && !has(Trait.SAVEPOINT_NAMES_IGNORE_CASE);
    return exact ? one.text().equals(other.text()) : one.text().equalsIgnoreCase(other.text());
  }

  /** Spells a name from the catalog so that a statement means exactly it. */
  public String quote(String name) {
    return QuotedNames.doubleQuoted(name);
  }

  /** Spells a table's name so that it means that table whatever the session's default schema. */
  public String quote(TableId table) {
    return QuotedNames.qualified(table, this::quote);
  }

  /** How this database and its client behave, where a value is enough to say it. */
  public DatabaseTraits traits() {
    return traits;
  }

  public boolean has(Trait trait) {
    return traits().has(trait);
  }

  /**
   * Makes the session's "last generated key" one that no row holds, after a row was skipped.
   *
   * @param identity the skipped row's identity column
   * @param far whether zero will not do, as a row has it or the application would count on from it
   * @return the value that the session now reports; null if it has no such function
   */
  public @Nullable Object invalidateLastKey(
      Backend backend, TableId table, String identity, boolean far, Placeholder placeholder)
      throws DatabaseError {
    return null;
  }

  /**
   * Says why the transaction is gone after a row's error, or the rollback that follows it has
   * failed.
   *
   * @param refusal the row's error, if the database gave one
   */
  public DatabaseError whyLost(@Nullable DatabaseError refusal, DatabaseError rollbackFailure) {
    return rollbackFailure;
  }

  /**
   * As {@link #invalidateLastKey}, for a key that a default or a trigger may take from a sequence.
   *
   * @return a key that the default gave, and that no row holds; null if there is none
   */
  public @Nullable Object invalidateSequence(Backend backend, TableId table, Column key)
      throws DatabaseError {
    return has(Trait.SEQUENCE_DEFAULTS) ? drawDefault(backend, COLUMN_DEFAULT, table, key) : null;
  }

  /**
   * Works out once a default that draws on a sequence, which moves the sequence on; null if the
   * column has none.
   *
   * @param query gives the default's text for a schema, a table and a column
   */
  protected static @Nullable Object drawDefault(
      Backend backend, String query, TableId table, Column column) throws DatabaseError {
    for (CatalogRow row :
        CatalogRow.query(backend, query, table.schema(), table.name(), column.name())) {
      Mentions mentions = Mentions.of(row.text(0), Syntax.of(Syntax.Feature.BACKTICK_NAMES));
      if (mentions.hasSequence("NEXTVAL", "(") || mentions.hasSequence("NEXT", "VALUE", "FOR")) {
        return backend.select(Sql.of("SELECT " + row.text(0))).get(0).get(0);
      }
    }
    return null;
  }

  /**
   * Makes the session report this key of an identity column as its last, or else none that a row
   * holds.
   */
  public void setLastKey(Backend backend, Object key) throws DatabaseError {}

  /** How to learn what a reject must record of its session. */
  public SessionProfile sessionProfile() {
    return new SessionProfile(CatalogSource::databaseName, null, List.of());
  }

  public OwnTableSyntax ownTableSyntax() {
    return ownTableSyntax;
  }

  /** Whether the table is sure to have no trigger or rule, so that a DELETE undoes an INSERT. */
  public boolean deletesPlainly(CatalogSource source, TableId table) throws DatabaseError {
    return false;
  }

  /** Null if no session stores bad values changed. */
  public @Nullable LaxMode laxMode() {
    return null;
  }

  /** Null if the session has none that Winnow's own statements would change. */
  public @Nullable CountFunction countFunction() {
    return null;
  }

  /**
   * For a database on which some catalog queries start the transaction's snapshot: the one query
   * that stands in for them, whose parameters are all a schema's name. Else null.
   */
  public @Nullable String overviewQuery() {
    return null;
  }

  /**
   * The query for the settings on which a table's description depends, and that a routine can
   * change; null if there are none.
   */
  public @Nullable String catalogSettingsQuery() {
    return null;
  }

  /**
   * Whether an error that usually undoes one statement may have undone the whole transaction, as
   * this server is set up.
   */
  public boolean mayEndTransaction(CatalogSource source, DatabaseError error) {
    return false;
  }

  /**
   * Follows the end of Winnow's own transaction after a failure. That may have used up a setting
   * which the client made for its next transaction, and which the failure alone would have left.
   */
  public void restoreAfter(Backend backend, DatabaseError failure) throws DatabaseError {}

  /** Whether a statement that {@link #commitsImplicitly} by its first words is an exception. */
  public boolean avoidsCommit(String sql, Syntax syntax) {
    return false;
  }

  /** What a user can do so that dates are read with the day, or else the month, first. */
  public String dateOrderRemedy(boolean dayFirst) {
    return "Send dates as YYYY-MM-DD";
  }

  /** Reads what happens to a row on its way into a table. */
  public TableInsertTraits insertTraits(CatalogSource source, TableFacts table)
      throws DatabaseError {
    return TableInsertTraits.UNKNOWN;
  }

  /**
   * Finds where the rows of a view or a partition are stored.
   *
   * @return null unless it is one table, which gets each row as it was sent
   */
  public @Nullable BaseTable baseTable(CatalogSource source, TableFacts indirect)
      throws DatabaseError {
    return null;
  }

  /**
   * Spells a parameter so that an expression sees its value as it would see it in the column.
   *
   * @return text with one {@code ?}; null if that cannot be done for such a column
   */
  public @Nullable String parameterAs(Column column) {
    return has(Trait.STANDARD_CASTS) ? ColumnType.standardCast(column) : null;
  }

  /** Which of its statement's rows an error names, from 0; -1 if none. */
  public int rowNamedBy(DatabaseError error) {
    return -1;
  }

  /**
   * The statement that makes the session's last key that of the last of several rows, as it would
   * be had each been a statement of its own; null if it is that already.
   */
  public @Nullable String lastKeyAfterMerging(int rows) {
    return null;
  }

  /**
   * A query for the functions that are not built in and may write, in upper case, as {@code name}.
   */
  public String userFunctions() {
    return "SELECT UPPER(ROUTINE_NAME) AS name FROM INFORMATION_SCHEMA.ROUTINES";
  }

  /** Gets a new session ready, outside any transaction. */
  public void prepareSession(Backend backend) {}

  /** Makes sure that what has been committed would outlive a kill of this process. */
  public void flushCommits(Backend backend) throws DatabaseError {}

  /** The fetch size that keeps this client from holding a whole result, outside auto-commit. */
  public int streamingFetchSize(String clientName, int rows) {
    return rows;
  }

  /** What the client calls the column of a generated key; null if it uses the column's name. */
  public @Nullable String generatedKeyLabel() {
    return null;
  }

  /**
   * Runs a write whose rows state keys for an identity column that no INSERT's own words open.
   *
   * @return null if this session cannot do that, and has written nothing
   */
  public @Nullable List<WriteResult> writeWithIdentity(
      Backend backend, TableId table, PreparedWrite write) throws DatabaseError {
    return null;
  }

  /** Uses up the keys of skipped rows. */
  public KeyGenerator keyGenerator() {
    return KeyGenerator.NONE;
  }

  /** The step between the keys that one statement generates. */
  public long identityStep(CatalogSource source) throws DatabaseError {
    return 1;
  }

  /** Makes a key that no row holds. It costs a query, so it is made only if asked for. */
  public interface Placeholder {
    @Nullable Object make() throws DatabaseError;
  }

  /** Whether the information schema shows any trigger on the table. */
  protected static boolean hasListedTriggers(CatalogSource source, TableId table)
      throws DatabaseError {
    String triggers =
        "SELECT 1 FROM INFORMATION_SCHEMA.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?";
    return !source.query(triggers, table.schema(), table.name()).isEmpty();
  }
}
