package dev.winnow.internal.reject;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;

/** The side sessions of a client that also has only a share of the place for rejects. */
public record SharedStores(SideSessions sessions, RejectShare share) implements SideSessions {
  @Override
  public Lease open() throws DatabaseError {
    return sessions.open();
  }

  @Override
  public boolean pooled() {
    return sessions.pooled();
  }
}
