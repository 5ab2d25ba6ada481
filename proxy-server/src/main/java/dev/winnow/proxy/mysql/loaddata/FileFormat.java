package dev.winnow.proxy.mysql.loaddata;

/**
 * How a file's records and fields are marked.
 *
 * @param quote -1 for none, as for {@code escape}
 * @param lineEndGiven whether the statement names the line's end, and does not leave it to default
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
public record FileFormat(
    byte[] fieldEnd,
    int quote,
    int escape,
    byte[] lineStart,
    byte[] lineEnd,
    boolean lineEndGiven,
    long ignoredLines) {}
