/** Counts errors and finds the cut. Pure. */
@NullMarked
package dev.winnow.internal.limit;

import org.jspecify.annotations.NullMarked;
