package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.backend.DatabaseError;
import java.sql.SQLException;

/**
 * A {@link LoadConnection}'s failure whose message also comes in parts, so that its user can word
 * its own.
 */
public final class ExplainedException extends SQLException {
  private static final long serialVersionUID = 1L;

  private final transient DatabaseError.Parts parts;

  private ExplainedException(DatabaseError error, DatabaseError.Parts parts) {
    super(error.message(), error.state(), error.code(), error.getCause());
    this.parts = parts;
  }

  /** What an application would get, unless the error has parts. */
  static SQLException of(DatabaseError error) {
    DatabaseError.Parts parts = error.parts();
    return parts == null ? Failures.of(error) : new ExplainedException(error, parts);
  }

  public DatabaseError.Parts parts() {
    return parts;
  }
}
