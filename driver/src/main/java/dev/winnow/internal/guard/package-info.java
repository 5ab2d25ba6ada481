/** The rules that keep a skipped row from harming a program that was not told of it. */
@NullMarked
package dev.winnow.internal.guard;

import org.jspecify.annotations.NullMarked;
