/**
 * Winnow's public API. Everything under {@code dev.winnow.internal} may change in any release.
 *
 * <p>Winnow implements {@link dev.winnow.WinnowConnection}, {@link dev.winnow.Report} and {@link
 * dev.winnow.Reject}, and may add methods to them: do not implement them yourself.
 */
@NullMarked
package dev.winnow;

import org.jspecify.annotations.NullMarked;
