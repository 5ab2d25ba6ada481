/** Captures a statement's parameters so that they can be bound again, any number of times. */
@NullMarked
package dev.winnow.internal.binding;

import org.jspecify.annotations.NullMarked;
