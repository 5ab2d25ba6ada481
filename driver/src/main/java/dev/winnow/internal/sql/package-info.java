/** Recognises statements and slices an INSERT's text. Pure: no I/O and no JDBC. */
@NullMarked
package dev.winnow.internal.sql;

import org.jspecify.annotations.NullMarked;
