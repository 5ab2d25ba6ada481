/** What every command needs: its database, its terminal, its output file and its way to fail. */
@NullMarked
package dev.winnow.cli.command;

import org.jspecify.annotations.NullMarked;
