/** JSON that keeps every digit, for input files and stored rejects alike. */
@NullMarked
package dev.winnow.cli.json;

import org.jspecify.annotations.NullMarked;
