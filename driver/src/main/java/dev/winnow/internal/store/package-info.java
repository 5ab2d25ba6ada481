/** Numbers and keys in any quantity: the first in the heap, and the rest in temporary files. */
@NullMarked
package dev.winnow.internal.store;

import org.jspecify.annotations.NullMarked;
