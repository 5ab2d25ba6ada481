/** The statement and the file of LOAD DATA LOCAL. */
@NullMarked
package dev.winnow.proxy.mysql.loaddata;

import org.jspecify.annotations.NullMarked;
