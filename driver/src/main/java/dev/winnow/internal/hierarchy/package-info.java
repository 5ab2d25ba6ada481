/** Which hierarchy a row is in, when that is complete, and the journal that a replay reads. */
@NullMarked
package dev.winnow.internal.hierarchy;

import org.jspecify.annotations.NullMarked;
