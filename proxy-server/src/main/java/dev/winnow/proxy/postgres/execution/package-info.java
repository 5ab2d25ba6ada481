/** Runs a client's statements in either protocol: inserts, transaction control and all others. */
@NullMarked
package dev.winnow.proxy.postgres.execution;

import org.jspecify.annotations.NullMarked;
