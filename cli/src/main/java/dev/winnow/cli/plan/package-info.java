/** Load plans: reading them, running them, and deciding what a restart runs again. */
@NullMarked
package dev.winnow.cli.plan;

import org.jspecify.annotations.NullMarked;
