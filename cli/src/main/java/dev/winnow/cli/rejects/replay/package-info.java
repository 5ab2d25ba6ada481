/** Sends stored rejects through the driver again. */
@NullMarked
package dev.winnow.cli.rejects.replay;

import org.jspecify.annotations.NullMarked;
