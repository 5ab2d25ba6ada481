/** Runs at build time, and is not in the jar. */
@NullMarked
package dev.winnow.internal.generator;

import org.jspecify.annotations.NullMarked;
