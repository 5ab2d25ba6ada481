/**
 * The one seam under every front: a connection's states, and the rules for what its client does.
 */
@NullMarked
package dev.winnow.internal.session;

import org.jspecify.annotations.NullMarked;
