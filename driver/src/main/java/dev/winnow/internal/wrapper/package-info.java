/**
 * The JDBC objects that the application holds. They contain only decisions: the build generates
 * subclasses that forward everything else.
 */
@NullMarked
package dev.winnow.internal.wrapper;

import org.jspecify.annotations.NullMarked;
