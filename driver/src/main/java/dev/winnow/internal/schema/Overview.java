package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.CatalogRow;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.OverviewSource;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps Winnow's look at the catalog from starting the transaction's snapshot, on a database where
 * some of it is read like any table.
 *
 * <p>A rollback to a savepoint ends a snapshot only while the transaction has written and locked
 * nothing. So until then that part is read under one, and from then on it comes from memory.
 */
public final class Overview implements OverviewSource {
  private static final String SAVEPOINT = "winnow_overview";
  private static final long MAX_AGE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Backend backend;
  private final Dialect dialect;
  private final String query;
  private final Map<String, List<CatalogRow>> schemas = new HashMap<>();
  private final Set<String> readInTransaction = new HashSet<>();
  private long readAheadAt;
  private boolean readAhead;
  private boolean frozen;

  private Overview(Backend backend, Dialect dialect, String query) {
    this.backend = backend;
    this.dialect = dialect;
    this.query = query;
  }

  /** Null where the catalog starts no snapshot, or the source has no transaction to keep. */
  static @Nullable Overview of(CatalogSource source, Dialect dialect) {
    String query = dialect.overviewQuery();
    return query != null && source instanceof Backend backend
        ? new Overview(backend, dialect, query)
        : null;
  }

  @Override
  public List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError {
    return backend.query(sql, parameters);
  }

  @Override
  public void noteSelectLimit(String value) {
    backend.noteSelectLimit(value);
  }

  @Override
  public List<CatalogRow> overview(String schema) throws DatabaseError {
    List<CatalogRow> known =
        frozen || readInTransaction.contains(schema) ? schemas.get(schema) : null;
    if (known == null) {
      known = read(schema);
      schemas.put(schema, known);
      readInTransaction.add(schema);
    }
    return known;
  }

  /** Comes before the transaction writes or locks anything. It reads ahead once a minute. */
  public void freeze() throws DatabaseError {
    if (!frozen && (!readAhead || System.nanoTime() - readAheadAt > MAX_AGE_NANOS)) {
      schemas.keySet().retainAll(readInTransaction);
      String schema = backend.defaultSchema();
      if (!schema.isEmpty()) {
        overview(schema);
      }
      readAhead = true;
      readAheadAt = System.nanoTime();
    }
    frozen = true;
  }

  /** Tables may have changed. What is known must do for as long as it is frozen. */
  public void outdate() {
    readAhead = false;
    readInTransaction.clear();
  }

  /** What is known has proved wrong, which is worse than an early snapshot. */
  public void forget() {
    outdate();
    schemas.clear();
  }

  public void transactionEnded() {
    frozen = false;
    readInTransaction.clear();
  }

  private List<CatalogRow> read(String schema) throws DatabaseError {
    String[] parameters = new String[(int) query.chars().filter(unit -> unit == '?').count()];
    Arrays.fill(parameters, schema);
    backend.savepoint(SAVEPOINT);
    List<CatalogRow> rows = CatalogRow.query(backend, query, parameters);
    try {
      backend.rollBackTo(SAVEPOINT);
      backend.release(SAVEPOINT);
    } catch (DatabaseError error) {
      // Under auto-commit the savepoint has gone at once, and so has the snapshot.
      if (dialect.endsTransaction(error)) {
        throw error;
      }
    }
    return rows;
  }
}
