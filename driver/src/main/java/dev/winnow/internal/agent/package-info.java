/** The entry point of the jar as a Java agent. */
@NullMarked
package dev.winnow.internal.agent;

import org.jspecify.annotations.NullMarked;
