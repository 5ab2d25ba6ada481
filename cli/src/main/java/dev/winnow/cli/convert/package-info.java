/** Turns a file's text into values of a column's type, exactly or not at all. */
@NullMarked
package dev.winnow.cli.convert;

import org.jspecify.annotations.NullMarked;
