/** Writes rejects for mending in a spreadsheet, and reads the mended ones. */
@NullMarked
package dev.winnow.cli.rejects.sheets;

import org.jspecify.annotations.NullMarked;
