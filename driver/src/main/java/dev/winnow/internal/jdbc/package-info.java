/** The engine's backend over a vendor's JDBC connection. */
@NullMarked
package dev.winnow.internal.jdbc;

import org.jspecify.annotations.NullMarked;
