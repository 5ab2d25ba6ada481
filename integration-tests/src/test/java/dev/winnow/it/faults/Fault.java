package dev.winnow.it.faults;

/** A failure that is no row's fault. */
enum Fault {
  LOST_CONNECTION,
  DEADLOCK,
  TIMEOUT
}
