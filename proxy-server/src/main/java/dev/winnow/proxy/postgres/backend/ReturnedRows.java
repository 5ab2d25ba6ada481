package dev.winnow.proxy.postgres.backend;

import dev.winnow.proxy.postgres.message.Formats;
import dev.winnow.proxy.postgres.message.RowDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What RETURNING gave the client for one row, which a set-returning function can make several. */
public record ReturnedRows(
    RowDescription shape, Formats formats, List<List<byte @Nullable []>> rows) {}
