package dev.winnow.proxy.postgres;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.backend.ServerFlavor;
import dev.winnow.proxy.postgres.client.ClientMemory;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.copy.CopyIn;
import dev.winnow.proxy.postgres.copy.CopyRefusals;
import dev.winnow.proxy.postgres.execution.InsertPipeline;
import dev.winnow.proxy.postgres.execution.StatementDescriber;
import dev.winnow.proxy.postgres.execution.StatementRunner;
import dev.winnow.proxy.postgres.execution.Transactions;
import dev.winnow.proxy.postgres.message.FatalError;
import dev.winnow.proxy.postgres.message.MalformedMessage;
import dev.winnow.proxy.postgres.message.MessageBody;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.PgStream;
import dev.winnow.proxy.postgres.protocol.ExtendedProtocol;
import dev.winnow.proxy.postgres.protocol.SimpleProtocol;
import dev.winnow.proxy.postgres.protocol.SyntaxCheck;
import dev.winnow.proxy.postgres.statement.OptionStatements;
import dev.winnow.proxy.postgres.statement.StatementParser;
import dev.winnow.proxy.server.Client;
import dev.winnow.proxy.server.Inbox;
import java.io.EOFException;
import java.io.IOException;
import java.util.Map;

/**
 * One client from its login on: it puts the parts together, and loops over the client's messages.
 * To the client it behaves as the server does. Answers come in order, an error skips all up to the
 * next Sync, and each Sync or Query gets one ReadyForQuery, from the proxy or from the server.
 */
final class ClientSession implements PostgresBackend.Owner {
  private static final int REFUSED_TIMEOUT_MILLIS = 1_000;

  private final PgStream stream;
  private final MessageReader in;
  private final ServerConnection server;
  private final int maxBytes;
  private final int stallMillis;
  private final ClientMemory memory;
  private final ClientLoad load;
  private final Replies replies;

  private final Transactions transactions;
  private final InsertPipeline inserts;
  private final CopyRefusals refusals;
  private final StatementRunner runner;
  private final SimpleProtocol simple;
  private final ExtendedProtocol extended;
  private boolean skipping;

  private ClientSession(
      Client client, PgStream stream, ServerConnection server, Map<String, String> settings)
      throws DatabaseError {
    this.stream = stream;
    this.server = server;
    in = stream.in();
    stallMillis = client.stallMillis();
    maxBytes = client.maxPacketBytes();
    memory = new ClientMemory(client.memory());
    PostgresBackend backend = new PostgresBackend(server, this);
    load =
        new ClientLoad(
            backend,
            backend,
            server.dialect(),
            client,
            () -> settings.get("database") + "\n" + settings.get("user"),
            // Only pgjdbc sends both.
            settings.containsKey("DateStyle") && settings.containsKey("TimeZone"));
    LoadSession session = load.session();
    replies = new Replies(stream.out(), backend, load);

    transactions = new Transactions(backend, session, replies);
    StatementDescriber describer = new StatementDescriber(backend);
    inserts = new InsertPipeline(load, backend, replies, memory, describer);
    refusals = new CopyRefusals(in, replies, server);
    CopyIn copies = new CopyIn(in, replies, backend, load, client.memory(), refusals);
    runner = new StatementRunner(backend, load, replies, transactions, inserts, copies, refusals);
    StatementParser parser = new StatementParser(server.dialect());
    simple =
        new SimpleProtocol(parser, new SyntaxCheck(backend), runner, inserts, session, replies);
    extended = new ExtendedProtocol(parser, runner, inserts, describer, backend, session, replies);
  }

  /** Serves a client until either side leaves, and tells it why if the proxy ends the session. */
  static void run(
      Client client, PgStream stream, ServerConnection server, Map<String, String> settings)
      throws IOException {
    try {
      new ClientSession(client, stream, server, settings).serve(settings);
    } catch (DatabaseError failure) {
      if (!server.ended()) {
        stream.out().fatal(failure.state(), failure.message());
      }
    } catch (FatalError failure) {
      stream.out().fatal(failure.state(), failure.getMessage());
    } catch (RuntimeException | Error unforeseen) {
      String name = unforeseen.getClass().getName();
      stream.out().fatal("XX000", "The Winnow proxy failed (" + name + "). See its log.");
      throw unforeseen;
    } finally {
      server.terminate();
    }
  }

  @Override
  public void beforeOwnStatement() throws DatabaseError {
    transactions.beforeOwnWork();
  }

  @Override
  public boolean ownsTransaction() {
    return load.session().ownsTransaction();
  }

  @Override
  public boolean inMigration() throws DatabaseError {
    return load.inMigration();
  }

  private void serve(Map<String, String> settings) throws IOException, DatabaseError {
    try (load) {
      load.options().set(OptionStatements.among(settings));
      load.start();
      replies.ready();
      boolean idle = true;
      int type = in.next();
      for (; type >= 0 && type != 'X' && !server.ended(); type = in.next()) {
        if (idle) {
          // A request that came while the client was idle concerns nothing that follows.
          server.setCancelled(false);
        }
        idle = type == 'S' || type == 'Q' || type == 'F';
        server.undoFailed();
        take(type);
        if (inserts.empty()) {
          memory.release();
        }
      }
      if (!server.ended()) {
        // The answers to a departing client's last messages must still reach it.
        server.await();
      }
      if (type != 'X' && !server.ended()) {
        stream.out().fatal("57P01", "The Winnow proxy is ending this connection.");
      }
    }
  }

  private void take(int type) throws IOException, DatabaseError {
    if (type == 'S') {
      end();
    } else if ("QFPBDECH".indexOf(type) < 0) {
      // The rest of a COPY that has failed.
      if ("dcf".indexOf(type) < 0) {
        throw new MalformedMessage("a message has the unknown type " + type);
      }
    } else if (!skipping && !server.skipping()) {
      if (type == 'Q' || type == 'F') {
        takeSimple(type);
      } else {
        takeExtended(type);
      }
    }
  }

  private void takeSimple(int type) throws IOException, DatabaseError {
    // It may cut a pipeline short. If that fails, it is skipped with the rest.
    try {
      if (server.unsynced()) {
        server.settle();
      }
      inserts.run(false);
    } catch (DatabaseError error) {
      fail(error);
      return;
    }
    try {
      if (type == 'Q' ? simple.query(read(type)) : simple.functionCall(read(type))) {
        runner.clientIdle();
        return;
      }
    } catch (DatabaseError error) {
      fail(error);
    }
    end();
  }

  private void takeExtended(int type) throws IOException {
    try {
      byte[] message = read(type);
      switch (type) {
        case 'P' -> extended.parse(message, in);
        case 'B' -> extended.bind(message);
        case 'D' -> extended.describe(message);
        case 'E' -> extended.execute(message);
        case 'C' -> extended.close(message);
        default -> {
          inserts.run(false);
          server.sendFlush();
          replies.write(MessageWriter::flush);
        }
      }
      if (!server.flavor().has(ServerFlavor.Feature.PIPELINING)) {
        server.await();
      }
    } catch (DatabaseError error) {
      fail(error);
    }
  }

  private byte[] read(int type) throws IOException, DatabaseError {
    byte[] message = {};
    try {
      if (in.left() > maxBytes) {
        throw DatabaseError.tooLarge(
            "A message of %d bytes is past the proxy's limit of %d. Send less at once, or raise --max-packet."
                .formatted(in.left(), maxBytes));
      }
      if (in.left() <= Inbox.SHORT_BYTES) {
        memory.holdMessage(in.left());
        message = in.body();
      } else {
        try (Inbox inbox =
            new Inbox(count -> stream.nextWithin(count, stallMillis), memory::holdMessage)) {
          inbox.receive(in.left());
          // Its end is needed if there is no memory for the whole.
          message = inbox.end(CopyRefusals.END_BYTES);
          message = inbox.message();
        }
      }
      if (type == 'Q' || type == 'P') {
        // A Parse begins with its name.
        int from = type == 'P' ? new MessageBody(message).text().length + 1 : 0;
        memory.holdText(message, from, server.parameters().textRules());
      }
      return message;
    } catch (DatabaseError tooLarge) {
      if (type == 'Q') {
        refusals.expectEndOf(
            message.length > 0
                ? message
                : stream.endWithin(CopyRefusals.END_BYTES, REFUSED_TIMEOUT_MILLIS));
      }
      throw tooLarge;
    }
  }

  /** Gives the client an error, after the answers to its earlier messages, unless one fails. */
  private void fail(DatabaseError error) throws IOException {
    DatabaseError first = error;
    try {
      server.settle();
      inserts.run(false);
    } catch (DatabaseError earlier) {
      first = earlier;
    }
    skipping = true;
    transactions.failed(first);
    if (server.ended()) {
      throw new EOFException(FatalError.SERVER_LOST);
    }
    refusals.before(first);
    replies.error(first);
  }

  /** Ends a pipeline or a Query, and any implicit transaction with it. */
  private void end() throws IOException, DatabaseError {
    try {
      // The answers need the scope's options, which a commit with the last rows would end.
      if (load.inScope()) {
        inserts.run(false);
      }
      inserts.run(true);
    } catch (DatabaseError error) {
      fail(error);
    }
    if (!ownsTransaction() && server.unsynced()) {
      replies.summary();
      server.sendSync(false);
    } else {
      try {
        transactions.endImplicit(skipping, in.hasMore());
      } catch (DatabaseError error) {
        fail(error);
      }
      replies.ready();
    }
    skipping = false;
    runner.clientIdle();
  }
}
