/** A Spark job that loads claims with their lines, and loads nothing twice when it is retried. */
@NullMarked
package dev.winnow.examples.spark;

import org.jspecify.annotations.NullMarked;
