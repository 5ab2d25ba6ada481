/** What the application gets back for a call: counts, keys, returned rows and exceptions. */
@NullMarked
package dev.winnow.internal.answer;

import org.jspecify.annotations.NullMarked;
