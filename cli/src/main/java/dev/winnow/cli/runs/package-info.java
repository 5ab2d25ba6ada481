/** The commands for runs and checkpoints. */
@NullMarked
package dev.winnow.cli.runs;

import org.jspecify.annotations.NullMarked;
