/** Reads Winnow's options from a URL and its properties, and leaves the rest to the vendor. */
@NullMarked
package dev.winnow.internal.options;

import org.jspecify.annotations.NullMarked;
