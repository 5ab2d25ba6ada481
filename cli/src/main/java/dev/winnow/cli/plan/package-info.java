/** The {@code winnow plan} commands, and the running of a plan's steps. */
@NullMarked
package dev.winnow.cli.plan;

import org.jspecify.annotations.NullMarked;
