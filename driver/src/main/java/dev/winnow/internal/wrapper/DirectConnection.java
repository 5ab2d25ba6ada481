package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.jdbc.JdbcCatalog;
import dev.winnow.internal.jdbc.JdbcErrors;
import dev.winnow.internal.jdbc.JdbcSessions;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.options.WinnowUrl;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.vendor.Dialects;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A vendor's connection, with what Winnow knows of its database. Nothing that goes through it is
 * tolerant.
 *
 * <p>With {@link LoadConnection} this is the inner API on which the command line stands. It is no
 * promise to applications.
 */
public final class DirectConnection implements AutoCloseable {
  private final Connection vendor;
  private final JdbcSessions.Source more;
  private final Dialect dialect;
  private final JdbcBackend backend;
  private final @Nullable CommandKeys commandKeys;

  private DirectConnection(
      Connection vendor,
      JdbcSessions.Source more,
      Dialect dialect,
      @Nullable CommandKeys commandKeys) {
    this.commandKeys = commandKeys;
    this.vendor = vendor;
    this.more = more;
    this.dialect = dialect;
    this.backend = new JdbcBackend(vendor, dialect);
  }

  /**
   * Connects, under auto-commit. Winnow's options in the URL play no part.
   *
   * @return null if no driver accepts the URL
   */
  public static @Nullable DirectConnection open(WinnowUrl url) throws SQLException {
    Connection vendor = VendorDrivers.connectIfAccepted(url);
    if (vendor == null) {
      return null;
    }
    try {
      Dialect dialect = Dialects.of(new JdbcCatalog(vendor).product());
      return new DirectConnection(vendor, () -> VendorDrivers.connect(url), dialect, null);
    } catch (DatabaseError failure) {
      try (vendor) {
        throw Failures.of(failure);
      }
    }
  }

  /** Whether connecting failed because another process has the embedded database's file open. */
  public static boolean fileInUse(SQLException failure) {
    return Dialects.h2().fileInUse(JdbcErrors.of(failure));
  }

  /** Opens another session with the same database. */
  public DirectConnection openAnother() throws SQLException {
    return new DirectConnection(more.connect(), more, dialect, commandKeys);
  }

  /** The same session, through a decorator of {@link #jdbc}. */
  public DirectConnection through(Connection decorator) {
    return new DirectConnection(decorator, more, dialect, commandKeys);
  }

  /** The same session, for loads that are one borrowing with the command's others. */
  public DirectConnection sharing(CommandKeys keys) {
    return new DirectConnection(vendor, more, dialect, keys);
  }

  @Nullable CommandKeys commandKeys() {
    return commandKeys;
  }

  public Connection jdbc() {
    return vendor;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** The session as Winnow's own tables need it. */
  public Backend backend() {
    return backend;
  }

  /** Further sessions, for what must outlive this one's transaction. */
  public SideSessions sideSessions() {
    return new JdbcSessions(vendor, more, dialect, false);
  }

  /** Reads tables and their links, as a load with these options would see them. */
  public Schema schema(Options options) {
    return new Schema(backend, dialect, options.declaredLinks());
  }

  /** Cuts a script into statements, by the session's present lexical rules. */
  public List<ScriptStatement> split(String script) throws SQLException {
    Syntax syntax = syntax();
    return Recogniser.split(script, syntax).stream()
        .map(sql -> new ScriptStatement(sql, syntax))
        .toList();
  }

  /** The session's present lexical rules. */
  Syntax syntax() throws SQLException {
    try {
      return dialect.syntax(backend);
    } catch (DatabaseError failure) {
      throw Failures.of(failure);
    }
  }

  JdbcSessions.Source more() {
    return more;
  }

  @Override
  public void close() throws SQLException {
    backend.sessionChanged();
    vendor.close();
  }
}
