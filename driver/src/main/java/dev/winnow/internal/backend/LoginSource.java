package dev.winnow.internal.backend;

/** Tells which connections of a process reach the same database as the same user. */
public interface LoginSource {
  /** Equal for those connections. It may cost a query. */
  String key() throws DatabaseError;

  /** The URL with all its settings, which may hold a password; empty if the client has none. */
  default String url() throws DatabaseError {
    return "";
  }
}
