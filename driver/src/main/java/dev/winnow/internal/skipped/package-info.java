/** The keys of rows that were left out, and the stored rows that those keys would reach. */
@NullMarked
package dev.winnow.internal.skipped;

import org.jspecify.annotations.NullMarked;
