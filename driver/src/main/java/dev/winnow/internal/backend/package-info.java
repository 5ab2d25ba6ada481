/** The small interface that the engine writes through. JDBC is one implementation of it. */
@NullMarked
package dev.winnow.internal.backend;

import org.jspecify.annotations.NullMarked;
