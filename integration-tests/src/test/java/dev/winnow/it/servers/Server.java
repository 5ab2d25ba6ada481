package dev.winnow.it.servers;

/** A running private server. */
interface Server {
  TestDatabase createDatabase();
}
