/** Sends stored rejects through the driver again. */
@NullMarked
package dev.winnow.cli.replay;

import org.jspecify.annotations.NullMarked;
