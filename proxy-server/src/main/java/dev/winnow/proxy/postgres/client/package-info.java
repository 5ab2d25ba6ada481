/** What the proxy says to the client, and the memory that it holds for it. */
@NullMarked
package dev.winnow.proxy.postgres.client;

import org.jspecify.annotations.NullMarked;
