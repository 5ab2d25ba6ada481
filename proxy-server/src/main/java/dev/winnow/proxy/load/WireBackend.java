package dev.winnow.proxy.load;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.session.SessionControl;

/**
 * A client's own session on the target. A lost connection is a {@link DatabaseError} of class 08.
 * Inside the proxy's own transaction, {@link #commit} and {@link #rollBack} need not begin another.
 */
public interface WireBackend extends Backend, SessionControl {}
