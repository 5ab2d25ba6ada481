package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.TemporaryFile;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.RowStream;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.postgres.backend.OwnStatement;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.copy.format.BinarySplitter;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import dev.winnow.proxy.postgres.copy.format.DataEncoding;
import dev.winnow.proxy.postgres.copy.format.InputBuffer;
import dev.winnow.proxy.postgres.copy.format.LineSplitter;
import dev.winnow.proxy.postgres.copy.format.RecordSplitter;
import dev.winnow.proxy.postgres.message.CopyDataStream;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.message.Spool;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.CopyReader;
import dev.winnow.proxy.postgres.statement.CopyStatement;
import dev.winnow.proxy.server.MemoryShare;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.OptionalLong;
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
  private final CopyRefusals refusals;

  public CopyIn(
      MessageReader client,
      Replies replies,
      PostgresBackend backend,
      ClientLoad load,
      MemoryShare memory,
      CopyRefusals refusals) {
    this.refusals = refusals;
    this.client = client;
    this.replies = replies;
    this.backend = backend;
    this.server = backend.server();
    this.load = load;
    this.memory = memory;
  }

  /** A COPY that is under way. */
  private record Copy(
      ClientStatement.Copy sent,
      CopyOptions options,
      CopyTarget target,
      DataEncoding encoding,
      CopySender sender) {
    int width() {
      return target.slots().size();
    }

    boolean binary() {
      return options.format() == CopyOptions.Format.BINARY;
    }
  }

  /**
   * Takes the client's data, and answers. After a failure the caller must undo the statement.
   *
   * @return false, before the data is asked for, if the COPY must be relayed as it is
   */
  public boolean run(ClientStatement.Copy sent) throws IOException, DatabaseError {
    refusals.askFirst(true, false, 0);
    server.flavor().checkCopy();
    Copy copy = describe(sent);
    if (copy == null) {
      return false;
    }
    refusals.askFirst(true, copy.binary(), copy.width());
    load.checkOptionsComplete();
    // A try without rows would fire a statement's triggers. The real one then shows any fault.
    if (!copy.target().statementTriggers()
        && copy.options().header() != CopyOptions.Header.MATCHED) {
      validateEarly(copy);
    }
    replies.copyIn(copy.binary(), copy.width());
    refusals.asked();
    // The client may take its time.
    server.keepBusy();
    try {
      InputStream data = new CopyDataStream(client, server.charset());
      long count =
          copy.target().statementTriggers()
              ? storeAsOne(copy, data)
              : store(copy, open(copy, data), 0);
      // Only a Sync starts the server's idle timers again, and the last rows may have needed none.
      server.sendSync(true);
      server.await();
      replies.rowNotices();
      replies.complete("COPY " + count);
      return true;
    } catch (CopyDataStream.CopyFailed given) {
      throw DatabaseError.own("57014", "COPY from stdin failed: " + given.getMessage());
    } catch (Spool.Unwritable failure) {
      throw TemporaryFile.failure(failure);
    } finally {
      copy.sender().meanwhile(() -> {});
    }
  }

  /** The client's text, as the server can run it now. */
  public String textOf(ClientStatement.Copy sent) {
    Command command = sent.plain().command();
    return load.session().active()
        ? CopyReader.withoutFreeze(command.sql(), command.syntax())
        : command.sql();
  }

  /** Null if it is no load, or if the server is sure to refuse it. */
  private @Nullable Copy describe(ClientStatement.Copy sent) throws DatabaseError {
    CopyStatement statement = sent.statement();
    if (statement == null
        || !load.session().tolerates(statement.table())
        || (statement.options().freeze() && !backend.inTransaction())) {
      return null;
    }
    CopyOptions options = statement.options();
    CopyTarget target = CopyTarget.of(statement, backend, load.session(), server.dialect());
    DataEncoding encoding = DataEncoding.of(options, backend, server.parameters());
    if (target == null || encoding == null) {
      return null;
    }
    CopyRow.Shape insert =
        new CopyRow.Shape(statement.table(), target.slots(), options, encoding, zone());
    return new Copy(
        sent, options, target, encoding, new CopySender(insert, backend, target, options));
  }

  /** Cuts the data into records, and reads its header. */
  private RecordSplitter open(Copy copy, InputStream data) throws IOException, DatabaseError {
    InputBuffer input = new InputBuffer(data, memory);
    RecordSplitter records =
        copy.binary()
            ? new BinarySplitter(input, copy.width())
            : new LineSplitter(
                input, copy.options(), copy.width(), copy.encoding().pairing(), serverVersion());
    RecordSplitter.RawRecord header =
        copy.options().header() == CopyOptions.Header.NONE ? null : records.next();
    if (copy.options().header() == CopyOptions.Header.MATCHED
        && !(copy.target().statementTriggers()
            && header != null
            && copy.sender().insert().matches(header))) {
      validateHeader(copy, header == null ? new byte[0] : header.bytes());
    }
    return records;
  }

  /** Makes clean data one statement, whatever its size, which takes a look at all of it first. */
  private long storeAsOne(Copy copy, InputStream data) throws IOException, DatabaseError {
    try (Spool spool = new Spool()) {
      data.transferTo(spool);
      RecordSplitter records = open(copy, spool.read());
      long rows = 0;
      long weight = 0;
      boolean flawed = false;
      for (RecordSplitter.RawRecord cut = records.next(); cut != null; cut = records.next()) {
        rows++;
        weight += CopyRow.weight(copy.width(), cut.bytes().length);
        flawed |= cut.flaw() != null;
      }
      OptionalLong count = OptionalLong.empty();
      if (!flawed && (weight > WHOLE_BYTES || !copy.sender().fitsOneStatement(rows))) {
        WholeCopy whole = new WholeCopy(backend, load.session(), copy.target().table());
        if (whole.fallsShort() && copy.sender().fitsOneStatement(rows) && tryReserve(weight)) {
          return store(copy, open(copy, spool.read()), weight);
        }
        count = tryWhole(whole, copy, spool);
      }
      if (count.isEmpty()) {
        return store(copy, open(copy, spool.read()), 0);
      }
      warn(records);
      return count.getAsLong();
    }
  }

  private boolean tryReserve(long bytes) {
    try {
      memory.reserve(bytes);
      return true;
    } catch (DatabaseError tooMuch) {
      return false;
    }
  }

  /** Gives the number of rows stored; empty if the data is not clean. */
  private OptionalLong tryWhole(WholeCopy whole, Copy copy, Spool data)
      throws IOException, DatabaseError {
    LoadSession session = load.session();
    whole.checkPossible();
    Command command = copy.sent().plain().command();
    String sql = CopyReader.withoutFreeze(command.sql(), command.syntax());
    boolean began = session.beginOwn();
    OptionalLong count =
        whole.meetsSkippedKey(open(copy, data.read()), copy.sender(), load.login())
            ? OptionalLong.empty()
            : whole.run(OwnStatement.copy(sql, data.read()), command);
    if (began && count.isPresent()) {
      session.commitOwn();
    } else if (began) {
      session.rollBackOwn();
    }
    return count;
  }

  /**
   * Gives the number of rows stored.
   *
   * @param reserved the memory that is held already, and so the least size of a part
   */
  private long store(Copy copy, RecordSplitter records, long reserved)
      throws IOException, DatabaseError {
    LoadSession session = load.session();
    CopyTarget target = copy.target();
    try (RowStream stream = session.open(target.table(), "STDIN")) {
      PartReader parts =
          new PartReader(records, copy.sender(), stream.feed(), server, memory, reserved);
      long size = Math.max(reserved, target.prefersOneStatement() ? WHOLE_BYTES : PART_BYTES);
      if (!target.prefersOneStatement()) {
        copy.sender().meanwhile(() -> parts.readAhead(size));
      }
      PartReader.Part part;
      do {
        part = parts.next(size);
        if (!part.rows().isEmpty()) {
          stream.add(RowBatch.of(part.rows()), part.last());
        } else if (target.statementTriggers()) {
          session.after(session.before(copy.sent().plain().command()), null);
          copy.sender().sendNoRows();
        }
      } while (!part.last());
      warn(records);
      return stream.stored();
    }
  }

  private void warn(RecordSplitter records) throws IOException {
    for (String warning : records.warnings()) {
      replies.warning(warning);
    }
  }

  /** A refusal comes before or after the data is asked for, as the server's did. */
  private void validateEarly(Copy copy) throws DatabaseError {
    try {
      validate(copy, copy.sender().noData());
    } catch (DatabaseError error) {
      refusals.askFirst(
          ServerError.behind(error) == null || backend.statements().askedForData(),
          copy.binary(),
          copy.width());
      throw error;
    }
  }

  private void validateHeader(Copy copy, byte[] header) throws DatabaseError {
    if (!copy.target().statementTriggers()) {
      validate(copy, ByteBuffer.wrap(header));
      return;
    }
    // It should fail. If it does not, the triggers' work must be taken back.
    boolean began = load.session().beginOwn();
    try {
      backend.savepoint(VALIDATION_SAVEPOINT);
      validate(copy, ByteBuffer.wrap(header));
      backend.rollBackTo(VALIDATION_SAVEPOINT);
      backend.release(VALIDATION_SAVEPOINT);
    } finally {
      if (began) {
        load.session().rollBackOwn();
      }
    }
  }

  /** Runs the client's own statement without rows, so that the server judges it as it would. */
  private void validate(Copy copy, ByteBuffer data) throws DatabaseError {
    OwnStatement statement = OwnStatement.copy(textOf(copy.sent()), data);
    backend.notices().keep(() -> backend.statements().runForClient(statement, () -> {}));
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
