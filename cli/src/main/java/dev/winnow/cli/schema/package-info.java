/** Works out tables for inputs, and spells their DDL. */
@NullMarked
package dev.winnow.cli.schema;

import org.jspecify.annotations.NullMarked;
