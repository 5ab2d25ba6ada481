/** All that differs by database. */
@NullMarked
package dev.winnow.internal.dialect;

import org.jspecify.annotations.NullMarked;
