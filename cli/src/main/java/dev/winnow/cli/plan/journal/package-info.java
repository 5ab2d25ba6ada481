/** What the database keeps of a plan's runs, and what a restart makes of that. */
@NullMarked
package dev.winnow.cli.plan.journal;

import org.jspecify.annotations.NullMarked;
