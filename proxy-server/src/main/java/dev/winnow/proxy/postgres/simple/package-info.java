/** The simple query protocol: Query and FunctionCall. */
@NullMarked
package dev.winnow.proxy.postgres.simple;

import org.jspecify.annotations.NullMarked;
