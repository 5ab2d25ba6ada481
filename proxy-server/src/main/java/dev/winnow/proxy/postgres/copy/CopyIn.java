package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.session.RowStream;
import dev.winnow.internal.vendor.postgres.PostgresDialect;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.postgres.CopyChannel;
import dev.winnow.proxy.postgres.copy.format.BinarySplitter;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import dev.winnow.proxy.postgres.copy.format.DataEncoding;
import dev.winnow.proxy.postgres.copy.format.InputBuffer;
import dev.winnow.proxy.postgres.copy.format.LineSplitter;
import dev.winnow.proxy.postgres.copy.format.RecordSplitter;
import dev.winnow.proxy.postgres.statement.CopyStatement;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Carries out a client's COPY FROM STDIN, giving its rows to the engine part by part. */
public final class CopyIn {
  /** What {@link #run} gives for a COPY that must be relayed as it is. */
  public static final long NOT_TAKEN = -1;

  private static final String H2_VERSION = "8.2.23";
  private static final String VALIDATION_SAVEPOINT = "winnow_copy";
  private static final Pattern MAJOR_VERSION = Pattern.compile("\\d{1,4}");
  private static final long PART_BYTES = 2 << 20;
  private static final long WHOLE_BYTES = 16 << 20;

  private final CopyStatement statement;
  private final CopyChannel channel;
  private final ClientLoad clientLoad;
  private final CopyTarget target;
  private final DataEncoding encoding;
  private final CopySender sender;

  private CopyIn(
      CopyStatement statement,
      CopyChannel channel,
      ClientLoad clientLoad,
      CopyTarget target,
      DataEncoding encoding) {
    this.statement = statement;
    this.channel = channel;
    this.clientLoad = clientLoad;
    this.target = target;
    this.encoding = encoding;
    String zone = Objects.toString(channel.setting("TimeZone"), "");
    CopyInsert insert =
        new CopyInsert(
            statement.table(),
            target.slots(),
            statement.options(),
            encoding,
            ZoneId.getAvailableZoneIds().contains(zone) ? ZoneId.of(zone) : null);
    this.sender =
        new CopySender(insert, channel, target, statement.options(), new PostgresDialect());
  }

  /**
   * Takes the client's data. After a failure the caller must undo the statement.
   *
   * @return the number of rows stored, or {@link #NOT_TAKEN} before the data was asked for
   */
  public static long run(CopyStatement statement, CopyChannel channel, ClientLoad clientLoad)
      throws IOException, DatabaseError {
    if (H2_VERSION.equals(channel.setting("server_version"))) {
      throw DatabaseError.own(
          "0A000",
          "The demo database is H2, which has no COPY. Send INSERTs, or start the proxy with --target postgresql://HOST:PORT.");
    }
    if (!clientLoad.session().tolerates(statement.table())) {
      return NOT_TAKEN;
    }
    CopyTarget target =
        CopyTarget.of(statement, channel.backend(), clientLoad, new PostgresDialect());
    DataEncoding encoding = DataEncoding.of(statement.options(), channel);
    if (target == null || encoding == null) {
      return NOT_TAKEN;
    }
    return new CopyIn(statement, channel, clientLoad, target, encoding).run();
  }

  private long run() throws IOException, DatabaseError {
    clientLoad.checkOptionsComplete();
    RecordSplitter records = open();
    try (RowStream stream = clientLoad.session().open(target.table(), "STDIN")) {
      long count = load(new PartReader(records, sender, stream.feed(), channel), stream);
      for (String warning : records.warnings()) {
        channel.warn(warning);
      }
      return count;
    } finally {
      sender.meanwhile(() -> {});
    }
  }

  private long load(PartReader parts, RowStream stream) throws IOException, DatabaseError {
    long size = target.prefersOneStatement() ? WHOLE_BYTES : PART_BYTES;
    if (!target.prefersOneStatement()) {
      sender.meanwhile(() -> parts.readAhead(size));
    }

    PartReader.Part part;
    do {

      part = parts.next(size);
      if (part.rows().isEmpty()) {
        return target.statementTriggers() ? fireTriggers() : 0;
      }
      if (!part.last() && target.statementTriggers()) {
        throw tooLongForTriggers(target, part.rows().size() + " such rows");
      }
      stream.add(RowBatch.of(part.rows()), part.last());
    } while (!part.last());
    return stream.stored();
  }

  /** Asks for the data, and reads its header. */
  private RecordSplitter open() throws IOException, DatabaseError {
    CopyOptions options = statement.options();
    int width = target.slots().size();
    boolean matched = options.header() == CopyOptions.Header.MATCHED;
    if (!matched) {
      validateOnServer(sender.noData());
    }
    InputBuffer input =
        new InputBuffer(channel.receive(sender.insert.binary, width), channel.memory());
    RecordSplitter records =
        sender.insert.binary
            ? new BinarySplitter(input, width)
            : new LineSplitter(input, options, width, encoding.pairing(), serverVersion());
    RecordSplitter.RawRecord header =
        options.header() == CopyOptions.Header.NONE ? null : records.next();
    if (matched) {
      validateOnServer(header == null ? List.of() : List.of(ByteBuffer.wrap(header.bytes())));
    }
    return records;
  }

  /** Runs the client's own statement without rows, so that the server judges it as it would. */
  private void validateOnServer(List<ByteBuffer> data) throws DatabaseError {
    if (!target.statementTriggers()) {
      channel.copy(statement.sql(), data, () -> {});
    } else if (!statement.options().freeze()
        || statement.options().header() == CopyOptions.Header.MATCHED) {
      validateAndRollBack(data);
    }
  }

  private void validateAndRollBack(List<ByteBuffer> data) throws DatabaseError {
    Backend backend = channel.backend();
    boolean began = clientLoad.session().beginOwn();
    try {
      backend.savepoint(VALIDATION_SAVEPOINT);
      channel.copy(statement.sql(), data, () -> {});
      backend.rollBackTo(VALIDATION_SAVEPOINT);
      backend.release(VALIDATION_SAVEPOINT);
    } finally {
      if (began) {
        clientLoad.session().rollBackOwn();
      }
    }
  }

  /** A COPY of no rows fires a statement's triggers too. */
  private long fireTriggers() throws DatabaseError {
    clientLoad
        .session()
        .after(clientLoad.session().before(dev.winnow.internal.session.Command.WRITE), null);
    return channel.copy(sender.sql(), sender.noData(), () -> {});
  }

  private int serverVersion() {
    Matcher major = MAJOR_VERSION.matcher(Objects.toString(channel.setting("server_version"), ""));
    return major.lookingAt() ? Integer.parseInt(major.group()) : 0;
  }

  static DatabaseError tooLongForTriggers(CopyTarget target, String limit) {
    return DatabaseError.own(
        SqlStates.TOO_LARGE,
        "%s has a trigger FOR EACH STATEMENT, and Winnow cannot write more than %s as one statement. It stored none. Send several shorter COPYs, or name the table in excludeTables."
            .formatted(target.table().id().name(), limit));
  }
}
