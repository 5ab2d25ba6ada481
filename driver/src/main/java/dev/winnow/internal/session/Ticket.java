package dev.winnow.internal.session;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.engine.Command;
import org.jspecify.annotations.Nullable;

/** Leave to run a {@link Command}. It holds what the session needs once the outcome is known. */
public final class Ticket {
  /** What is left to do. */
  interface FollowUp {
    void run(@Nullable DatabaseError failure) throws DatabaseError;
  }

  /** For a command that Winnow has carried out itself. */
  static final Ticket DONE = new Ticket(false, failure -> {});

  private final boolean forwards;
  private final FollowUp followUp;

  private Ticket(boolean forwards, FollowUp followUp) {
    this.forwards = forwards;
    this.followUp = followUp;
  }

  static Ticket then(FollowUp followUp) {
    return new Ticket(true, followUp);
  }

  /**
   * False if the command must not go to the database, since Winnow has carried it out, as it does a
   * savepoint's. The front then answers that it succeeded.
   */
  public boolean forwards() {
    return forwards;
  }

  void followUp(@Nullable DatabaseError failure) throws DatabaseError {
    followUp.run(failure);
  }
}
