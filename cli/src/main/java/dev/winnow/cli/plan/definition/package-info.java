/** A plan as its YAML file defines it. */
@NullMarked
package dev.winnow.cli.plan.definition;

import org.jspecify.annotations.NullMarked;
