/** The formats of input files. */
@NullMarked
package dev.winnow.cli.format;

import org.jspecify.annotations.NullMarked;
