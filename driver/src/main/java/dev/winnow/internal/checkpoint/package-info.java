/** Restarting a load from its checkpoint. */
@NullMarked
package dev.winnow.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
