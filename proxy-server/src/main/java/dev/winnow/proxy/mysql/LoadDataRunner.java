package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.session.RowStream;
import dev.winnow.proxy.mysql.backend.RowResponse;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.mysql.loaddata.ClientFileStream;
import dev.winnow.proxy.mysql.loaddata.FileRows;
import dev.winnow.proxy.mysql.loaddata.LoadDataStatement;
import dev.winnow.proxy.mysql.loaddata.RecordReader;
import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.rows.WireRow;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out LOAD DATA LOCAL as inserts, since the server would bend the file's bad values. */
final class LoadDataRunner {
  private static final int ASK_FOR_FILE = 0xFB;
  private static final int MAX_ROWS = 4_000;
  private static final int MAX_BYTES = 4 << 20;
  private static final String SETTINGS =
      "SELECT @@GLOBAL.local_infile + 0, @@character_set_database";

  private final ClientSession session;
  private long records;

  private long firstKey;

  LoadDataRunner(ClientSession session) {
    this.session = session;
  }

  /** Null if the statement is the server's to run, or to refuse. */
  @Nullable EndPacket run(String sql) throws IOException, DatabaseError {
    SessionVariables facts = session.wire.facts();
    LoadDataStatement statement = LoadDataStatement.read(sql, facts);
    if (statement == null
        || !session.capabilities.localFiles()
        || !session.clientLoad.session().tolerates(statement.table())) {
      return null;
    }
    Table table = session.clientLoad.session().schema().table(statement.table());
    List<@Nullable String> settings = session.wire.query(SETTINGS).get(0);
    if (table == null || !statement.fits(table) || !"1".equals(settings.get(0))) {
      return null;
    }
    session.clientLoad.checkOptionsComplete();
    try (RowStream stream = session.clientLoad.session().open(table, statement.file())) {
      FileRows rows =
          new FileRows(
              statement,
              table,
              String.valueOf(settings.get(1)),
              facts,
              session.wire.dialect(),
              stream.feed());
      session.packets.send(
          PayloadBuilder.of(ASK_FOR_FILE, facts.charset().encode(statement.file())));
      ClientFileStream file = new ClientFileStream(session.packets);
      try {
        load(
            stream,
            rows,
            rows.reader(file, session.client.maxPacketBytes(), session.client.memory()));
      } catch (DatabaseError failure) {
        stream.failed(failure);
        file.transferTo(OutputStream.nullOutputStream());
        throw failure;
      }
      return answer(stream.stored(), rows);
    }
  }

  private EndPacket answer(long stored, FileRows rows) throws DatabaseError {
    if (firstKey != 0 && rows.generatesKeys()) {
      session.wire.dialect().setLastKey(session.wire, stored == records ? firstKey : 0);
    }
    session.diagnostics.add(session.clientLoad.takeWarnings());
    String info =
        "Records: "
            + records
            + "  Deleted: 0  Skipped: "
            + (records - stored)
            + "  Warnings: "
            + session.diagnostics.count();
    return session.warned(session.ok(stored, 0, info));
  }

  private void load(RowStream stream, FileRows rows, RecordReader reader)
      throws IOException, DatabaseError {
    RecordReader.FileRecord next = reader.next();
    while (next != null) {
      List<WireRow> part = new ArrayList<>();
      long bytes = 0;
      for (; next != null && part.size() < MAX_ROWS && bytes < MAX_BYTES; next = reader.next()) {
        WireRow row = rows.of(next, ++records);
        bytes += row.weight();
        part.add(row);
      }
      session.client.memory().reserve(2 * bytes);
      session.diagnostics.own();
      InsertResult call = stream.add(RowBatch.of(part), next == null);
      session.inserts.noteWarnings(call);
      session.client.memory().releaseAll();
      for (int i = 0; i < call.size(); i++) {

        RowResponse reply = RowResponse.of(call.result(i));
        firstKey = firstKey == 0 && reply != null ? reply.result().ok().insertId() : firstKey;
      }
    }
  }
}
