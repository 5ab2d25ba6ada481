package dev.winnow.internal.backend;

/**
 * A table's identity, in the catalog's own spelling.
 *
 * @param schema the schema, or the database where there are no schemas; empty if neither applies
 */
public record TableId(String schema, String name) {}
