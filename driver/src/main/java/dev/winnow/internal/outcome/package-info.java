/** What became of each row, and those who observe it. */
@NullMarked
package dev.winnow.internal.outcome;

import org.jspecify.annotations.NullMarked;
