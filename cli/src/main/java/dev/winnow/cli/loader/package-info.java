/** Takes rows from any source into tables. */
@NullMarked
package dev.winnow.cli.loader;

import org.jspecify.annotations.NullMarked;
