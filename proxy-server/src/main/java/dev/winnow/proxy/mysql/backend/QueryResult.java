package dev.winnow.proxy.mysql.backend;

import dev.winnow.proxy.mysql.packet.ColumnDefinition;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.RowFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server's whole answer to a statement that the proxy sent. */
public record QueryResult(
    EndPacket.Ok ok,
    RowFormat format,
    List<ColumnDefinition> columns,
    List<List<byte @Nullable []>> rows) {}
