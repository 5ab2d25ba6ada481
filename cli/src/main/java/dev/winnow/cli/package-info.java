/** The {@code winnow} command. */
@NullMarked
package dev.winnow.cli;

import org.jspecify.annotations.NullMarked;
