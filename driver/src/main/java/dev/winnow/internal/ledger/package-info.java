/** Winnow's own tables in the target database: checkpoints and runs. */
@NullMarked
package dev.winnow.internal.ledger;

import org.jspecify.annotations.NullMarked;
