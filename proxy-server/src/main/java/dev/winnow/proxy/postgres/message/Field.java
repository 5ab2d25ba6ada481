package dev.winnow.proxy.postgres.message;

/**
 * One column of a result.
 *
 * @param table the OID of the table that it plainly comes from, or 0
 * @param column its number in that table, or 0
 * @param type the OID of its type; for a domain, of the base type
 */
public record Field(String name, int table, int column, int type, int modifier) {}
