package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.client.StatementLocation;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.text.WireCharset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An ErrorResponse as the server sent it. It is the cause of the engine's error. */
public final class ServerError extends Exception {
  private static final long serialVersionUID = 1L;
  private static final Pattern H2_CODE = Pattern.compile("\\[(\\d{4,5})-\\d{3}]");

  private final transient Diagnostic diagnostic;
  private final String context;
  private final @Nullable String sql;

  private ServerError(Diagnostic diagnostic, String context, @Nullable String sql) {
    super(null, null, false, false);
    this.diagnostic = diagnostic;
    this.context = context;
    this.sql = sql;
  }

  /**
   * The engine's form of an error.
   *
   * @param sql the proxy's statement that failed; null if the client has been given the error
   */
  public static DatabaseError of(Diagnostic sent, WireCharset charset, @Nullable String sql) {
    String message = Objects.requireNonNullElse(text(sent, 'M', charset), "");
    String detail = text(sent, 'D', charset);
    return new DatabaseError(
        DatabaseError.Origin.EXECUTION,
        sent.state(),
        vendorCode(message),
        message + (detail == null ? "" : "\n  Detail: " + detail),
        new DatabaseError.Detail(
            text(sent, 't', charset),
            text(sent, 'n', charset),
            text(sent, 'c', charset),
            sent.position()),
        new ServerError(sent, Objects.requireNonNullElse(text(sent, 'W', charset), ""), sql));
  }

  /**
   * The server's own error for this. asyncpg and pgjdbc know it by its routine, and prepare anew.
   */
  public static DatabaseError resultChanged() {
    byte[] message = WireCharset.UTF8.encode("cached plan must not change result type");
    return of(
        Diagnostic.of("ERROR", "0A000", message).with('R', "RevalidateCachedQuery"),
        WireCharset.UTF8,
        "");
  }

  /** The error's CONTEXT; empty if it has none. */
  public static String context(DatabaseError error) {
    return error.getCause() instanceof ServerError sent ? sent.context : "";
  }

  /** Whether the client has been given this error already. */
  public static boolean relayed(DatabaseError error) {
    return behind(error) instanceof ServerError sent && sent.sql == null;
  }

  /**
   * The server's own fields, with the position moved into the client's text, or left out if it
   * cannot be found there. Null if the error is Winnow's.
   */
  public static @Nullable Diagnostic fields(DatabaseError error, StatementLocation location) {
    if (!(behind(error) instanceof ServerError sent)) {
      return null;
    }
    int position = sent.diagnostic.position();
    return position == 0 || sent.sql == null
        ? sent.diagnostic
        : sent.diagnostic.at(location.positionOf(sent.sql, position));
  }

  /** A stop has a row's error as its cause, but is not that error. */
  private static @Nullable Throwable behind(DatabaseError error) {
    return error.getCause() instanceof ServerError sent
            && sent.diagnostic.state().equals(error.state())
        ? sent
        : null;
  }

  /** Only H2 has any, at the end of its messages. */
  private static int vendorCode(String message) {
    Matcher code = H2_CODE.matcher(message.substring(Math.max(0, message.lastIndexOf('['))));
    return code.matches() ? Integer.parseInt(code.group(1)) : 0;
  }

  private static @Nullable String text(Diagnostic sent, char code, WireCharset charset) {
    byte[] field = sent.field(code);
    return field == null ? null : new String(field, charset.charset());
  }
}
