/** Tables, keys and links, and a row seen as a row of its table. */
@NullMarked
package dev.winnow.internal.schema;

import org.jspecify.annotations.NullMarked;
