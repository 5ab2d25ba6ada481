/** The {@code winnow demo} command. */
@NullMarked
package dev.winnow.cli.demo;

import org.jspecify.annotations.NullMarked;
