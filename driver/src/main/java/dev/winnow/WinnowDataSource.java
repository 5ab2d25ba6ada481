package dev.winnow;

import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.jdbc.JdbcSessions;
import dev.winnow.internal.options.Option;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.wrapper.ConnectionWrapper;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import javax.sql.ConnectionPoolDataSource;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.jspecify.annotations.Nullable;

/**
 * Puts Winnow around the connections of any data source. Around a pool, each borrowing has its own
 * count and report.
 *
 * <p>Make one with {@link #builder}, or as a bean with a setter for each option. A bean's options
 * are checked when a connection is asked for, and a change applies to later connections.
 */
public final class WinnowDataSource implements DataSource {
  private final Map<String, String> given = new ConcurrentHashMap<>();
  private final List<WinnowListener> listeners = new CopyOnWriteArrayList<>();

  private volatile @Nullable DataSource wrapped;

  /** Makes a bean, which needs {@link #setDataSource}. */
  public WinnowDataSource() {}

  /** Starts to wrap a data source that gives the vendor's connections, pooled or not. */
  public static Builder builder(DataSource dataSource) {
    return new Builder(Objects.requireNonNull(dataSource));
  }

  /** Collects the options and listeners of a {@link WinnowDataSource}. */
  public static final class Builder {
    private final DataSource dataSource;
    private final Map<String, String> given = new HashMap<>();
    private final List<WinnowListener> listeners = new ArrayList<>();

    private Builder(DataSource dataSource) {
      this.dataSource = dataSource;
    }

    /** Sets an option by the name that it has in a URL. The value is read as text. */
    public Builder option(String name, Object value) {
      given.put(Options.spelling(name), value.toString());
      return this;
    }

    /** Adds a listener to every connection. Several threads may call it at once. */
    public Builder listener(WinnowListener listener) {
      listeners.add(Objects.requireNonNull(listener));
      return this;
    }

    /**
     * Makes the data source.
     *
     * @throws IllegalArgumentException if an option is unknown or wrong
     */
    public WinnowDataSource build() {
      try {
        Options.of(given);
      } catch (SQLException wrong) {
        throw new IllegalArgumentException(wrong.getMessage(), wrong);
      }
      WinnowDataSource built = new WinnowDataSource();
      built.setDataSource(dataSource);
      built.given.putAll(given);
      built.listeners.addAll(listeners);
      return built;
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    return around(() -> wrapped().getConnection());
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return around(() -> wrapped().getConnection(user, password));
  }

  /** The data source that this one wraps; null if none is set yet. */
  public @Nullable DataSource getDataSource() {
    return wrapped;
  }

  /** Sets the data source that gives the vendor's connections, pooled or not. */
  public void setDataSource(DataSource dataSource) {
    wrapped = Objects.requireNonNull(dataSource);
  }

  /** Adds a listener to every later connection. Several threads may call it at once. */
  public void addListener(WinnowListener listener) {
    listeners.add(Objects.requireNonNull(listener));
  }

  /** Sets the option {@code tolerate}. */
  public void setTolerate(String value) {
    set(Option.TOLERATE, value);
  }

  /** Sets the option {@code dependentWrites}. */
  public void setDependentWrites(String value) {
    set(Option.DEPENDENT_WRITES, value);
  }

  /** Sets the option {@code linkChecks}. */
  public void setLinkChecks(String value) {
    set(Option.LINK_CHECKS, value);
  }

  /** Sets the option {@code job}. */
  public void setJob(String value) {
    set(Option.JOB, value);
  }

  /** Sets the option {@code stopOnErrors}. */
  public void setStopOnErrors(String value) {
    set(Option.STOP_ON_ERRORS, value);
  }

  /** Sets the option {@code maxErrors}. */
  public void setMaxErrors(String value) {
    set(Option.MAX_ERRORS, value);
  }

  /** Sets the option {@code maxErrorPercent}. */
  public void setMaxErrorPercent(String value) {
    set(Option.MAX_ERROR_PERCENT, value);
  }

  /** Sets the option {@code minRowsForPercent}. */
  public void setMinRowsForPercent(String value) {
    set(Option.MIN_ROWS_FOR_PERCENT, value);
  }

  /** Sets the option {@code duplicateParentRowHandling}. */
  public void setDuplicateParentRowHandling(String value) {
    set(Option.DUPLICATE_PARENT_ROW_HANDLING, value);
  }

  /** Sets the option {@code orphanRowHandling}. */
  public void setOrphanRowHandling(String value) {
    set(Option.ORPHAN_ROW_HANDLING, value);
  }

  /** Sets the option {@code identicalRows}. */
  public void setIdenticalRows(String value) {
    set(Option.IDENTICAL_ROWS, value);
  }

  /** Sets the option {@code onHierarchyError}. */
  public void setOnHierarchyError(String value) {
    set(Option.ON_HIERARCHY_ERROR, value);
  }

  /** Sets the option {@code onStop}. */
  public void setOnStop(String value) {
    set(Option.ON_STOP, value);
  }

  /** Sets the option {@code hierarchy}. */
  public void setHierarchy(String value) {
    set(Option.HIERARCHY, value);
  }

  /** Sets the option {@code hierarchyEnd}. */
  public void setHierarchyEnd(String value) {
    set(Option.HIERARCHY_END, value);
  }

  /** Sets the option {@code errorScope}. */
  public void setErrorScope(String value) {
    set(Option.ERROR_SCOPE, value);
  }

  /** Sets the option {@code tables}. */
  public void setTables(String value) {
    set(Option.TABLES, value);
  }

  /** Sets the option {@code excludeTables}. */
  public void setExcludeTables(String value) {
    set(Option.EXCLUDE_TABLES, value);
  }

  /** Sets the option {@code skippedRowCount}. */
  public void setSkippedRowCount(String value) {
    set(Option.SKIPPED_ROW_COUNT, value);
  }

  /** Sets the option {@code warnings}. */
  public void setWarnings(String value) {
    set(Option.WARNINGS, value);
  }

  /** Sets the option {@code rejectFile}. */
  public void setRejectFile(String value) {
    set(Option.REJECT_FILE, value);
  }

  /** Sets the option {@code rejectFileSize}. */
  public void setRejectFileSize(String value) {
    set(Option.REJECT_FILE_SIZE, value);
  }

  /** Sets the option {@code rejectFileCap}. */
  public void setRejectFileCap(String value) {
    set(Option.REJECT_FILE_CAP, value);
  }

  /** Sets the option {@code rejectTable}. */
  public void setRejectTable(String value) {
    set(Option.REJECT_TABLE, value);
  }

  /** Sets the option {@code run}. */
  public void setRun(String value) {
    set(Option.RUN, value);
  }

  /** Sets the option {@code checkpoint}. */
  public void setCheckpoint(String value) {
    set(Option.CHECKPOINT, value);
  }

  /** Sets the option {@code errorCountField}. */
  public void setErrorCountField(String value) {
    set(Option.ERROR_COUNT_FIELD, value);
  }

  /** Sets the option {@code errorDescriptionsField}. */
  public void setErrorDescriptionsField(String value) {
    set(Option.ERROR_DESCRIPTIONS_FIELD, value);
  }

  /** Sets the option {@code errorFieldsField}. */
  public void setErrorFieldsField(String value) {
    set(Option.ERROR_FIELDS_FIELD, value);
  }

  /** Sets the option {@code errorCodesField}. */
  public void setErrorCodesField(String value) {
    set(Option.ERROR_CODES_FIELD, value);
  }

  @Override
  public @Nullable PrintWriter getLogWriter() throws SQLException {
    return wrapped().getLogWriter();
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter out) throws SQLException {
    wrapped().setLogWriter(out);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return wrapped().getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    wrapped().setLoginTimeout(seconds);
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("dev.winnow");
  }

  /**
   * Refuses the XA and pooling interfaces: a transaction manager that took one would bypass Winnow.
   */
  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (bypasses(type)) {
      throw new SQLException(
          "Winnow has no %s, and cannot take part in an XA transaction. Use the vendor's data source for that."
              .formatted(type.getSimpleName()),
          SqlStates.REFUSED);
    }
    return type.isInstance(this)
        ? type.cast(this)
        : type.isInstance(wrapped()) ? type.cast(wrapped()) : wrapped().unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return !bypasses(type)
        && (type.isInstance(this) || type.isInstance(wrapped()) || wrapped().isWrapperFor(type));
  }

  private static boolean bypasses(Class<?> type) {
    return type == XADataSource.class || type == ConnectionPoolDataSource.class;
  }

  private void set(Option option, String value) {
    given.put(option.spelling(), value);
  }

  private Connection around(JdbcSessions.Source source) throws SQLException {
    WinnowConnection connection = ConnectionWrapper.aroundLent(source, Options.of(given));
    listeners.forEach(connection::addListener);
    return connection;
  }

  private DataSource wrapped() throws SQLException {
    DataSource dataSource = wrapped;
    if (dataSource == null) {
      throw new SQLException(
          "WinnowDataSource has nothing to wrap; call setDataSource.", SqlStates.CONFIGURATION);
    }
    return dataSource;
  }
}
