/** The {@code winnow rejects} commands. */
@NullMarked
package dev.winnow.cli.rejects;

import org.jspecify.annotations.NullMarked;
