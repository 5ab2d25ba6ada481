/** COPY's text, CSV and binary formats: splitting data into records, and records into fields. */
@NullMarked
package dev.winnow.proxy.postgres.copy.format;

import org.jspecify.annotations.NullMarked;
