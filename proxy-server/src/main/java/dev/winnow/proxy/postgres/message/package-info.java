/** The protocol's messages as bytes: framing, decoding and encoding. */
@NullMarked
package dev.winnow.proxy.postgres.message;

import org.jspecify.annotations.NullMarked;
