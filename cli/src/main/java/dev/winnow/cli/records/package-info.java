/** Reads stored rejects, from a file or a table. */
@NullMarked
package dev.winnow.cli.records;

import org.jspecify.annotations.NullMarked;
