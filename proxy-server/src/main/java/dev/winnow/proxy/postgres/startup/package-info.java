/** A connection up to its first query: TLS, the relayed login, and cancel requests. */
@NullMarked
package dev.winnow.proxy.postgres.startup;

import org.jspecify.annotations.NullMarked;
