/** Tells what a client's SQL text is to the proxy. */
@NullMarked
package dev.winnow.proxy.postgres.statement;

import org.jspecify.annotations.NullMarked;
