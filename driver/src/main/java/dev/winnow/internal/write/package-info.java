/** Gets many rows in fast, finds the bad ones, and says what is wrong with them. */
@NullMarked
package dev.winnow.internal.write;

import org.jspecify.annotations.NullMarked;
