package dev.winnow.internal.backend;

/** Tells which connections of a process reach the same database as the same user. */
public interface LoginSource {
  /** Equal for those connections. It is asked for at most once, as it may cost a query. */
  String key() throws DatabaseError;
}
