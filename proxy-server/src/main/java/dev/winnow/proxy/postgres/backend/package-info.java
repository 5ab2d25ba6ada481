/** The client's session on the server: relaying its answers, and the proxy's own statements. */
@NullMarked
package dev.winnow.proxy.postgres.backend;

import org.jspecify.annotations.NullMarked;
