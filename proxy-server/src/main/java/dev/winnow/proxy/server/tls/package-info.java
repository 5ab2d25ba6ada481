/** TLS towards clients and towards the target. */
@NullMarked
package dev.winnow.proxy.server.tls;

import org.jspecify.annotations.NullMarked;
