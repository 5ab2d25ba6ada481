/** Totals of all connections, published over JMX. */
@NullMarked
package dev.winnow.internal.metrics;

import org.jspecify.annotations.NullMarked;
