/** The operator's settings, checked and with their defaults. */
@NullMarked
package dev.winnow.proxy.server.settings;

import org.jspecify.annotations.NullMarked;
