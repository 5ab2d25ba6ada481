/** Reads CSV and JSON Lines files as rows of tables. */
@NullMarked
package dev.winnow.cli.files;

import org.jspecify.annotations.NullMarked;
