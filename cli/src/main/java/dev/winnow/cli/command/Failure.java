package dev.winnow.cli.command;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.wrapper.ExplainedException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;

/** Ends a command, with a message for the user and an exit code. */
public final class Failure extends RuntimeException {
  public static final int FATAL = 1;
  public static final int WRONG_USE = 2;
  static final int STOPPED = 3;
  public static final int RUNNING = 4;
  private static final long serialVersionUID = 1L;

  private final int exitCode;

  private Failure(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  public static Failure fatal(String message) {
    return new Failure(FATAL, message);
  }

  public static Failure wrongUse(String message) {
    return new Failure(WRONG_USE, message);
  }

  public static Failure stopped(String message) {
    return new Failure(STOPPED, message);
  }

  /** What to tell the user of any exception. */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      return failure;
    }
    if (thrown instanceof NoSuchFileException missing) {
      return fatal("There is no " + missing.getFile() + ". Check the path.");
    }
    if (thrown instanceof AccessDeniedException denied) {
      return fatal("This user may not use " + denied.getFile() + ". Check its permissions.");
    }
    // The driver's own wording also has advice that only an application can follow.
    if (thrown instanceof ExplainedException refusal && !refusal.parts().remedy().isEmpty()) {
      return fatal(refusal.parts().event() + ". " + refusal.parts().remedy() + ".");
    }
    boolean expected =
        thrown instanceof SQLException
            || thrown instanceof DatabaseError
            || thrown instanceof IOException;
    return fatal(expected ? String.valueOf(thrown.getMessage()) : thrown.toString());
  }

  /** The first line of a vendor's message. Later ones may quote the statement. */
  public static String firstLine(SQLException failure) {
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }

  /** The same failure, with one more line. */
  public Failure adding(String line) {
    return new Failure(exitCode, getMessage() + "\n" + line);
  }

  public int exitCode() {
    return exitCode;
  }
}
