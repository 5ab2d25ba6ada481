/** Puts the rows of several files in the order that keeps hierarchies whole. */
@NullMarked
package dev.winnow.cli.order;

import org.jspecify.annotations.NullMarked;
