/** Loads files through the driver: the command, and the same work for plans. */
@NullMarked
package dev.winnow.cli.load;

import org.jspecify.annotations.NullMarked;
