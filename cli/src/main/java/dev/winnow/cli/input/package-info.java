/**
 * Finds what a load's arguments name: files, folders, archives, sheets, and another database's
 * rows.
 */
@NullMarked
package dev.winnow.cli.input;

import org.jspecify.annotations.NullMarked;
