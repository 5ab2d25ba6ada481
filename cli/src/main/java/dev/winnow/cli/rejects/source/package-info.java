/** Reads stored rejects, from a file or a table. */
@NullMarked
package dev.winnow.cli.rejects.source;

import org.jspecify.annotations.NullMarked;
