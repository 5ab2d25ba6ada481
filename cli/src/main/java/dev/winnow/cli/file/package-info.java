/** An input file, whatever its format: its bytes, its lines, and the making of its rows. */
@NullMarked
package dev.winnow.cli.file;

import org.jspecify.annotations.NullMarked;
