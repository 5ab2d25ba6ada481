/** Reject records, and the file that stores them. */
@NullMarked
package dev.winnow.internal.reject;

import org.jspecify.annotations.NullMarked;
