/** One load on one connection: the order of work, savepoints, and the stop. */
@NullMarked
package dev.winnow.internal.engine;

import org.jspecify.annotations.NullMarked;
