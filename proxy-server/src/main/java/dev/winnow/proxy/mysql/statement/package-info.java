/** A client's statements: which of them the load takes, and how each is answered. */
@NullMarked
package dev.winnow.proxy.mysql.statement;

import org.jspecify.annotations.NullMarked;
