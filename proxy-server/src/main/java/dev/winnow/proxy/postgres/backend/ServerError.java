package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.text.WireCharset;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An ErrorResponse as the server sent it. It is the cause of the engine's error. */
public final class ServerError extends Exception {
  private static final long serialVersionUID = 1L;
  private static final Pattern NAMES_A_PARAMETER = Pattern.compile("[^\\n]*\\$\\d+[^\\n]*");

  /** Beside class 22, what types raise for input that they cannot read. */
  private static final Set<String> INPUT_STATES =
      Set.of("08P01", "3F000", "42601", "42602", "42622", "42704", "42P01", "54000", "54001");

  private final transient Diagnostic diagnostic;
  private final String context;
  private final @Nullable String sql;

  private ServerError(Diagnostic diagnostic, String context, @Nullable String sql) {
    super(null, null, false, false);
    this.diagnostic = diagnostic;
    this.context = context;
    this.sql = sql;
  }

  public Diagnostic diagnostic() {
    return diagnostic;
  }

  /** The proxy's statement that failed; null if the client has been given the error. */
  public @Nullable String sql() {
    return sql;
  }

  /**
   * Null if the error is Winnow's. A stop has a row's error as its cause, but is not that error.
   */
  public static @Nullable ServerError behind(DatabaseError error) {
    return error.getCause() instanceof ServerError sent
            && sent.diagnostic.state().equals(error.state())
        ? sent
        : null;
  }

  /** The error's CONTEXT; empty if it has none. */
  public static String context(DatabaseError error) {
    return error.getCause() instanceof ServerError sent ? sent.context : "";
  }

  /** The same error with another CONTEXT, and no position. */
  public static DatabaseError withContext(
      DatabaseError error, String context, ServerParameters parameters) {
    ServerError sent = behind(error);
    if (sent == null) {
      return error;
    }
    DatabaseError restated =
        of(sent.diagnostic.at(0).with('W', parameters.charset().encode(context)), parameters, "");
    return error.transactionLost() ? restated.losingTransaction() : restated;
  }

  /** Makes a row error of one that a type raised as it read a value, whatever its state. */
  public static DatabaseError blameValue(DatabaseError error, Dialect dialect) {
    boolean ofInput = error.state().startsWith("22") || INPUT_STATES.contains(error.state());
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

  /** The same for an INSERT, if its CONTEXT names a parameter that could not be read. */
  public static DatabaseError blameParameter(DatabaseError error, Dialect dialect) {
    return NAMES_A_PARAMETER.matcher(context(error)).matches() ? blameValue(error, dialect) : error;
  }

  /** The engine's form of an error. */
  static DatabaseError of(Diagnostic sent, ServerParameters parameters, @Nullable String sql) {
    WireCharset charset = parameters.charset();
    String message = Objects.requireNonNullElse(text(sent, 'M', charset), "");
    String detail = text(sent, 'D', charset);
    return new DatabaseError(
        DatabaseError.Origin.EXECUTION,
        sent.state(),
        parameters.flavor().vendorCode(message),
        message + (detail == null ? "" : "\n  Detail: " + detail),
        new DatabaseError.Detail(
            text(sent, 't', charset),
            text(sent, 'n', charset),
            text(sent, 'c', charset),
            sent.position()),
        new ServerError(sent, Objects.requireNonNullElse(text(sent, 'W', charset), ""), sql));
  }

  /** The server's own error. asyncpg and pgjdbc know it by its routine, and prepare anew. */
  static DatabaseError resultChanged(ServerParameters parameters) {
    byte[] message = WireCharset.UTF8.encode("cached plan must not change result type");
    return of(
        Diagnostic.of("ERROR", "0A000", message).with('R', "RevalidateCachedQuery"),
        parameters,
        "");
  }

  private static @Nullable String text(Diagnostic sent, char code, WireCharset charset) {
    byte[] field = sent.field(code);
    return field == null ? null : new String(field, charset.charset());
  }
}
