package dev.winnow.internal.backend;

import dev.winnow.internal.sql.Identifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A front's backend, on which a transaction of Winnow's own can be put off until a statement needs
 * it. One row needs none: its insert commits by itself, in one round trip as it does without
 * Winnow. If it is refused it leaves nothing behind, so the transaction can still begin then.
 */
public final class LazyTransaction implements OverridingBackend {
  /** Begins the transaction. */
  public interface Begin {
    void run() throws DatabaseError;
  }

  private final Backend backend;
  // Those that the transaction will have, oldest first.
  private final List<String> savepoints = new ArrayList<>();
  private @Nullable Begin pending;
  private boolean rowMayCommit;
  private boolean rowCommitted;

  public LazyTransaction(Backend backend) {
    this.backend = backend;
  }

  /** Runs this before the next statement that is not a look at the catalog. */
  public void putOff(Begin begin) {
    pending = begin;
  }

  /** Lets the next insert of one row commit, if no statement has come before it. */
  public void letRowCommit() {
    rowMayCommit = pending != null;
  }

  /** Whether a row has committed since the transaction was put off. No rollback can undo that. */
  public boolean rowCommitted() {
    return rowCommitted;
  }

  /** Puts off nothing more, and says whether the transaction has begun. */
  public boolean end() {
    boolean begun = pending == null;
    pending = null;
    savepoints.clear();
    rowMayCommit = false;
    rowCommitted = false;
    return begun;
  }

  @Override
  public PreparedWrite prepare(RowBatch rows, WriteOptions writeOptions) {
    PreparedWrite write = backend.prepare(rows, writeOptions);
    if (pending == null) {
      return write;
    }
    return new PreparedWrite() {
      @Override
      public boolean oneStatement() {
        return write.oneStatement();
      }

      @Override
      public List<WriteResult> write() throws DatabaseError {
        boolean commits = rowMayCommit && rows.size() == 1 && write.oneStatement();
        rowMayCommit = false;
        if (!commits) {
          begun();
        }
        List<WriteResult> results = write.write();
        rowCommitted |= commits;
        return results;
      }
    };
  }

  @Override
  public void savepoint(String name) throws DatabaseError {
    if (pending == null) {
      backend.savepoint(name);
    } else {
      savepoints.add(name);
    }
  }

  @Override
  public void rollBackTo(String name) throws DatabaseError {
    if (pending == null) {
      backend.rollBackTo(name);
    } else {
      savepoints.subList(savepoints.lastIndexOf(name) + 1, savepoints.size()).clear();
    }
  }

  @Override
  public void release(String name) throws DatabaseError {
    if (pending == null) {
      backend.release(name);
    } else {
      savepoints.subList(savepoints.lastIndexOf(name), savepoints.size()).clear();
    }
  }

  @Override
  public void commit() throws DatabaseError {
    savepoints.clear();
    if (pending == null) {
      backend.commit();
    }
  }

  @Override
  public void rollBack() throws DatabaseError {
    savepoints.clear();
    if (pending == null) {
      backend.rollBack();
    }
  }

  @Override
  public List<List<@Nullable Object>> select(Sql query) throws DatabaseError {
    return begun().select(query);
  }

  @Override
  public List<List<@Nullable Object>> selectForClient(Sql query) throws DatabaseError {
    return begun().selectForClient(query);
  }

  @Override
  public int[] updateAll(List<Sql> statements) throws DatabaseError {
    return begun().updateAll(statements);
  }

  @Override
  public void execute(Sql statement) throws DatabaseError {
    begun().execute(statement);
  }

  @Override
  public List<WriteResult> write(
      PreparedWrite write, List<SettingOverride> settings, @Nullable Inspection inspection)
      throws DatabaseError {
    return ((OverridingBackend) begun()).write(write, settings, inspection);
  }

  @Override
  public void executeAsClient(String sql) throws DatabaseError {
    if (begun() instanceof OverridingBackend overriding) {
      overriding.executeAsClient(sql);
    } else {
      backend.execute(Sql.of(sql));
    }
  }

  @Override
  public boolean transactionPutOff() {
    return pending != null;
  }

  @Override
  public @Nullable Boolean aborted() {
    return backend.aborted();
  }

  @Override
  public List<WriteResult.Cell> returned(Row row, WriteResult result) {
    return backend.returned(row, result);
  }

  @Override
  public @Nullable Sql asQuery(RowBatch rows, List<String> types) {
    return backend.asQuery(rows, types);
  }

  @Override
  public String defaultSchema() throws DatabaseError {
    return backend.defaultSchema();
  }

  @Override
  public RowCodec newCodec() {
    return backend.newCodec();
  }

  @Override
  public List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError {
    return backend.query(sql, parameters);
  }

  @Override
  public @Nullable TableFacts standardMetadata(List<Identifier> name) throws DatabaseError {
    return backend.standardMetadata(name);
  }

  @Override
  public boolean listsAsView(TableId table) throws DatabaseError {
    return backend.listsAsView(table);
  }

  @Override
  public void noteSelectLimit(String value) {
    backend.noteSelectLimit(value);
  }

  @Override
  public @Nullable String user() throws DatabaseError {
    return backend.user();
  }

  @Override
  public String databaseName() throws DatabaseError {
    return backend.databaseName();
  }

  @Override
  public String boundMoments(String query) throws DatabaseError {
    return backend.boundMoments(query);
  }

  private Backend begun() throws DatabaseError {
    Begin begin = pending;
    if (begin != null) {
      pending = null;
      rowMayCommit = false;
      begin.run();
      for (String name : savepoints) {
        backend.savepoint(name);
      }
    }
    return backend;
  }
}
