package dev.winnow.proxy.postgres.message;

import org.jspecify.annotations.Nullable;

/**
 * A parameter as it goes on the wire.
 *
 * @param type its OID; 0 leaves the type to the server
 * @param bytes null for NULL; text is in the client's encoding
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
public record Argument(int type, boolean binary, byte @Nullable [] bytes) {}
