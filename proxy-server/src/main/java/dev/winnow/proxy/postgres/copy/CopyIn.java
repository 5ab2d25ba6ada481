package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.RowStream;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.postgres.backend.OwnStatement;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.copy.format.BinarySplitter;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import dev.winnow.proxy.postgres.copy.format.DataEncoding;
import dev.winnow.proxy.postgres.copy.format.InputBuffer;
import dev.winnow.proxy.postgres.copy.format.LineSplitter;
import dev.winnow.proxy.postgres.copy.format.RecordSplitter;
import dev.winnow.proxy.postgres.message.CopyDataStream;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.statement.CopyStatement;
import dev.winnow.proxy.server.MemoryShare;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a client's COPY FROM STDIN. Its data is split into records where the server would
 * split it, and goes part by part through a {@link RowStream}, so that memory stays bounded.
 */
public final class CopyIn {
  private static final String VALIDATION_SAVEPOINT = "winnow_copy";
  private static final Pattern MAJOR_VERSION = Pattern.compile("\\d{1,4}");
  private static final long PART_BYTES = 2 << 20;
  private static final long WHOLE_BYTES = 16 << 20;

  private final MessageReader client;
  private final Replies replies;
  private final PostgresBackend backend;
  private final ServerConnection server;
  private final ClientLoad load;
  private final MemoryShare memory;

  public CopyIn(
      MessageReader client,
      Replies replies,
      PostgresBackend backend,
      ClientLoad load,
      MemoryShare memory) {
    this.client = client;
    this.replies = replies;
    this.backend = backend;
    this.server = backend.server();
    this.load = load;
    this.memory = memory;
  }

  /**
   * Takes the client's data, and answers. After a failure the caller must undo the statement.
   *
   * @return false, before the data is asked for, if the COPY must be relayed as it is
   */
  public boolean run(CopyStatement statement) throws IOException, DatabaseError {
    server.flavor().checkCopy();
    if (!load.session().tolerates(statement.table())) {
      return false;
    }
    CopyOptions options = statement.options();
    CopyTarget target = CopyTarget.of(statement, backend, load.session(), server.dialect());
    DataEncoding encoding = DataEncoding.of(options, backend, server.parameters());
    if (target == null || encoding == null) {
      return false;
    }
    load.checkOptionsComplete();
    CopyRow.Shape insert =
        new CopyRow.Shape(statement.table(), target.slots(), options, encoding, zone());
    CopySender sender = new CopySender(insert, backend, target, options);
    try {
      long count = store(open(statement, target, sender, encoding), target, sender);
      // Only a Sync starts the server's idle timers again, and the last rows may have needed none.
      server.sendSync(true);
      server.await();
      replies.rowNotices();
      replies.complete("COPY " + count);
      return true;
    } catch (CopyDataStream.CopyFailed given) {
      throw DatabaseError.own("57014", "COPY from stdin failed: " + given.getMessage());
    } finally {
      sender.meanwhile(() -> {});
    }
  }

  /** Asks for the data, and reads its header. */
  private RecordSplitter open(
      CopyStatement statement, CopyTarget target, CopySender sender, DataEncoding encoding)
      throws IOException, DatabaseError {
    CopyOptions options = statement.options();
    int width = target.slots().size();
    boolean binary = options.format() == CopyOptions.Format.BINARY;
    boolean matched = options.header() == CopyOptions.Header.MATCHED;
    // FREEZE fails under the savepoint that takes the triggers' work back.
    if (!matched && !(target.statementTriggers() && options.freeze())) {
      validate(statement, target, sender.noData());
    }
    replies.copyIn(binary, width);
    // Any message stops the server's idle timers while the client takes its time.
    server.sendFlush();
    InputBuffer input = new InputBuffer(new CopyDataStream(client, server.charset()), memory);
    RecordSplitter records =
        binary
            ? new BinarySplitter(input, width)
            : new LineSplitter(input, options, width, encoding.pairing(), serverVersion());
    RecordSplitter.RawRecord header =
        options.header() == CopyOptions.Header.NONE ? null : records.next();
    if (matched) {
      validate(statement, target, ByteBuffer.wrap(header == null ? new byte[0] : header.bytes()));
    }
    return records;
  }

  /** Gives the number of rows stored. */
  private long store(RecordSplitter records, CopyTarget target, CopySender sender)
      throws IOException, DatabaseError {
    LoadSession session = load.session();
    try (RowStream stream = session.open(target.table(), "STDIN")) {
      PartReader parts = new PartReader(records, sender, stream.feed(), server, memory);
      long size = target.prefersOneStatement() ? WHOLE_BYTES : PART_BYTES;
      if (!target.prefersOneStatement()) {
        sender.meanwhile(() -> parts.readAhead(size));
      }
      PartReader.Part part;
      do {
        part = parts.next(size);
        if (!part.last() && target.statementTriggers()) {
          throw target.tooLongForTriggers(part.rows().size() + " such rows");
        } else if (!part.rows().isEmpty()) {
          stream.add(RowBatch.of(part.rows()), part.last());
        } else if (target.statementTriggers()) {
          session.after(session.before(Command.WRITE), null);
          sender.sendNoRows();
        }
      } while (!part.last());
      for (String warning : records.warnings()) {
        replies.warning(warning);
      }
      return stream.stored();
    }
  }

  /** Runs the client's own statement without rows, so that the server judges it as it would. */
  private void validate(CopyStatement statement, CopyTarget target, ByteBuffer data)
      throws DatabaseError {
    OwnStatement copy = OwnStatement.copy(statement.sql(), data);
    if (!target.statementTriggers()) {
      backend.statements().runForClient(copy, () -> {});
      return;
    }
    boolean began = load.session().beginOwn();
    try {
      backend.savepoint(VALIDATION_SAVEPOINT);
      backend.statements().runForClient(copy, () -> {});
      backend.rollBackTo(VALIDATION_SAVEPOINT);
      backend.release(VALIDATION_SAVEPOINT);
    } finally {
      if (began) {
        load.session().rollBackOwn();
      }
    }
  }

  private @Nullable ZoneId zone() {
    String zone = server.parameters().value("TimeZone", "");
    return ZoneId.getAvailableZoneIds().contains(zone) ? ZoneId.of(zone) : null;
  }

  private int serverVersion() {
    Matcher major = MAJOR_VERSION.matcher(server.parameters().value("server_version", ""));
    return major.lookingAt() ? Integer.parseInt(major.group()) : 0;
  }
}
