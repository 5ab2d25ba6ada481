package dev.winnow.internal.dialect;

/**
 * What a client knows of the database that it is connected to.
 *
 * @param identifierQuote what encloses a name; blank if names cannot be quoted
 * @param ddlCommits whether a data definition statement commits the open transaction
 */
public record Product(String name, String version, String identifierQuote, boolean ddlCommits) {}
