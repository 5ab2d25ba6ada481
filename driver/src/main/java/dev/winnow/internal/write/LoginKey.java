package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;

/** Tells one user's database from all others in the process. It may cost a query. */
public interface LoginKey {
  String key() throws DatabaseError;
}
