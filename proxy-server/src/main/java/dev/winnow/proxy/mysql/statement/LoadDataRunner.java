package dev.winnow.proxy.mysql.statement;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.session.RowStream;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.mysql.backend.RowResponse;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.mysql.loaddata.ClientFileStream;
import dev.winnow.proxy.mysql.loaddata.FileRows;
import dev.winnow.proxy.mysql.loaddata.LoadDataParser;
import dev.winnow.proxy.mysql.loaddata.LoadDataStatement;
import dev.winnow.proxy.mysql.loaddata.RecordReader;
import dev.winnow.proxy.mysql.login.Handshake;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.server.Client;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out LOAD DATA LOCAL as inserts, since the server would bend the file's bad values. */
public record LoadDataRunner(
    Client client,
    Handshake.Established established,
    ClientLoad load,
    ServerSession server,
    Backend backend,
    Responses responses,
    InsertRunner inserts) {
  private static final int MAX_PART_ROWS = 4_000;
  private static final int MAX_PART_BYTES = 4 << 20;
  private static final String SETTINGS =
      "SELECT @@GLOBAL.local_infile + 0, @@character_set_database";

  /** Null if the statement is the server's to run, or to refuse. */
  @Nullable EndPacket run(String sql) throws IOException, DatabaseError {
    SessionVariables variables = server.variables();
    LoadDataStatement statement = LoadDataParser.parse(sql, variables);
    if (statement == null
        || !established.capabilities().localFiles()
        || !load.session().tolerates(statement.table())) {
      return null;
    }
    Table table = load.session().schema().table(statement.table());
    List<@Nullable String> settings = backend.query(SETTINGS).get(0);
    if (table == null || !statement.fits(table) || !"1".equals(settings.get(0))) {
      return null;
    }
    FileRows rows =
        FileRows.of(statement, table, String.valueOf(settings.get(1)), variables, server.dialect());
    if (rows == null) {
      return null;
    }
    load.checkOptionsComplete();
    try (RowStream stream = load.session().open(table, statement.file())) {
      byte[] name = variables.charset().encode(statement.file());
      established.client().send(PayloadBuilder.of(Relay.LOCAL_FILE, name));
      ClientFileStream file = new ClientFileStream(established.client());
      try {
        return load(stream, rows, rows.reader(file, client.maxPacketBytes(), client.memory()));
      } catch (DatabaseError failure) {
        stream.failed(failure);
        file.transferTo(OutputStream.nullOutputStream());
        throw failure;
      }
    }
  }

  private EndPacket load(RowStream stream, FileRows rows, RecordReader reader)
      throws IOException, DatabaseError {
    long records = 0;
    long firstKey = 0;
    RecordReader.FileRecord next = reader.next();
    while (next != null) {
      List<WireRow> part = new ArrayList<>();
      long bytes = 0;
      for (;
          next != null && part.size() < MAX_PART_ROWS && bytes < MAX_PART_BYTES;
          next = reader.next()) {
        WireRow row = rows.row(stream.feed(), next, ++records);
        bytes += row.weight();
        part.add(row);
      }
      client.memory().reserve(2 * bytes);
      InsertResult call = stream.add(RowBatch.of(part), next == null);
      inserts.keepWarnings(call);
      client.memory().releaseAll();
      for (int i = 0; i < call.size() && firstKey == 0; i++) {
        RowResponse reply = RowResponse.of(call.result(i));
        firstKey = reply == null ? 0 : reply.result().ok().insertId();
      }
    }
    long stored = stream.stored();
    if (firstKey != 0 && rows.generatesKeys()) {
      server.dialect().setLastKey(backend, firstKey);
    }
    String info =
        "Records: %s  Deleted: 0  Skipped: %s  Warnings: %s"
            .formatted(records, records - stored, responses.addRejects());
    return responses.withWarnings(EndPacket.Ok.of(stored, 0, server.statusFlags(), info));
  }
}
