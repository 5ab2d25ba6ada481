/** The extended query protocol: Parse, Bind, Describe, Execute and Close. */
@NullMarked
package dev.winnow.proxy.postgres.extended;

import org.jspecify.annotations.NullMarked;
