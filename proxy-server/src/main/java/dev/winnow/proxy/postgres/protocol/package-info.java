/** The simple and the extended query protocol. */
@NullMarked
package dev.winnow.proxy.postgres.protocol;

import org.jspecify.annotations.NullMarked;
