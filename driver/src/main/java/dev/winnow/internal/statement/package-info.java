/** Rows that came as the text of an INSERT, and the statements that carry them to a database. */
@NullMarked
package dev.winnow.internal.statement;

import org.jspecify.annotations.NullMarked;
