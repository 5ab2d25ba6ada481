package dev.winnow.proxy.postgres;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.server.Client;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;

/** One client from its login on: the parts that serve it, and the loop over its messages. */
final class Session {
  // A client that stops within a large message holds memory that others may need.
  private static final int LARGE_BYTES = 1 << 20;
  private static final int MILLIS_TO_GO_ON = 20_000;

  final Leg near;
  final Replies replies;
  final Link link;
  final Flavour flavour;
  final Room room;
  final PostgresWire wire;
  final ClientLoad clientLoad;
  final SessionOptions options;
  final Descriptions descriptions;
  final Transactions transactions = new Transactions(this);
  final Actions actions = new Actions(this);
  final Gathering gathering = new Gathering(this);
  final ExtendedQueries extended = new ExtendedQueries(this);
  final Names<Prepared> statements = new Names<>("statements", Prepared::weight);
  final Names<Portal> portals = new Names<>("portals", Portal::weight);

  /** The statement that an error would be about. */
  Place place = Place.NONE;

  private final MessageReader in;
  private final SimpleQueries simple = new SimpleQueries(this);
  private final AtomicBoolean cancelled;
  private final int mostBytes;
  private boolean skipping;
  private boolean idle = true;

  Session(Client client, Leg near, Link link, AtomicBoolean cancelled) throws DatabaseError {
    this.near = near;
    this.in = near.in();
    this.replies = new Replies(near.out(), link.reported);
    this.link = link;
    this.flavour = link.flavour;
    this.room = new Room(client.memory());
    this.cancelled = cancelled;
    this.mostBytes = client.maxPacketBytes();
    Dialect dialect = flavour.dialect();
    this.wire = new PostgresWire(link, dialect, transactions::beforeOwnWork, cancelled);
    this.clientLoad = new ClientLoad(wire, dialect, client);
    this.options = new SessionOptions(clientLoad);
    this.descriptions = new Descriptions(wire, dialect);
  }

  /** Serves until either side leaves; true if the client said that it would. */
  boolean serve() throws IOException {
    in.beforeWaiting(link.out);
    int type = in.next();
    for (; type >= 0 && type != 'X' && !link.ended(); type = in.next()) {
      if (idle) {
        cancelled.set(false);
      }
      idle = type == 'S' || type == 'Q' || type == 'F';
      link.owed.undo();
      take(type);
      if (gathering.empty()) {
        room.giveBack();
      }
    }
    return type == 'X';
  }

  /**
   * Whether the client's next message is a Bind. It owes one, a Flush or a Sync, so this may wait.
   */
  boolean runsNext() throws IOException {
    int type = in.next();
    if (type >= 0) {
      in.keep();
    }
    return type == 'B';
  }

  /** Passes on what triggers said, and what Winnow left out. */
  void tellOfRows() throws IOException {
    for (byte[] notice : wire.takeNotices()) {
      replies.notice(notice);
    }
    replies.notes(clientLoad.takeWarnings());
  }

  private void take(int type) throws IOException {
    if (type == 'S') {
      end();
    } else if ("QFPBDECH".indexOf(type) < 0) {
      // The rest of a COPY that has failed.
      if ("dcf".indexOf(type) < 0) {
        throw new MalformedMessage("a message has the unknown type " + type);
      }
    } else if (!skipping && link.owed.skipsAfter() == null) {
      boolean simpleQuery = type == 'Q' || type == 'F';
      if (simpleQuery && pipelineFails()) {
        return;
      }
      boolean unanswered = true;
      try {
        unanswered = answer(type);
      } catch (DatabaseError error) {
        fail(error);
      }
      if (unanswered && simpleQuery) {
        end();
      } else if (!unanswered) {
        letGo();
      }
    }
  }

  /**
   * Finishes a pipeline that a Query cuts short. If it fails, the Query is skipped with the rest.
   */
  private boolean pipelineFails() throws IOException {
    try {
      if (link.unsynced()) {
        link.settle();
      }
      gathering.run(false);
    } catch (DatabaseError error) {
      fail(error);
    }
    return skipping;
  }

  /** False if the server will say when it is ready. */
  private boolean answer(int type) throws IOException, DatabaseError {
    if (in.left() > mostBytes) {
      throw DatabaseError.own(
          SqlStates.TOO_LARGE,
          "A message of %d bytes is past the proxy's limit of %d. Send less at once, or raise --max-packet."
              .formatted(in.left(), mostBytes));
    }
    room.holdMessage(in.left());
    byte[] message = in.left() < LARGE_BYTES ? in.body() : near.bodyWithin(MILLIS_TO_GO_ON);
    if (type == 'Q' || type == 'P') {
      room.holdText(message);
    }
    switch (type) {
      case 'Q' -> {
        return simple.run(message);
      }
      case 'F' -> {
        return simple.callFunction(message);
      }
      case 'P' -> extended.parse(message);
      case 'B' -> extended.bind(message);
      case 'D' -> extended.describe(message);
      case 'E' -> extended.execute(message);
      case 'C' -> extended.close(message);
      default -> {
        gathering.run(false);
        link.out.message('H');
        replies.flush();
      }
    }
    if (flavour == Flavour.H2) {
      link.await();
    }
    return true;
  }

  /**
   * Gives the client an error, after the answers to its earlier messages, unless one of those
   * fails.
   */
  private void fail(DatabaseError error) throws IOException {
    DatabaseError first = error;
    Place at = place;
    try {
      link.settle();
      gathering.run(false);
    } catch (DatabaseError earlier) {
      first = earlier;
      at = place;
    }
    skipping = true;
    transactions.failed(first);
    if (link.ended()) {
      throw new EOFException(Link.LOST);
    }
    tellOfRows();
    if (!ServerError.relayed(first)) {
      replies.error(first, at);
    }
  }

  /** Ends a pipeline or a Query, and any implicit transaction with it. */
  private void end() throws IOException {
    try {
      gathering.run(true);
    } catch (DatabaseError error) {
      fail(error);
    }
    if (!wire.ownTransaction() && link.unsynced()) {
      replies.summary();
      transactions.forwardingEnd();
      link.send('S', new byte[0], new Expected(Expected.Kind.SYNC));
    } else {
      try {
        transactions.endImplicit(skipping);
      } catch (DatabaseError error) {
        fail(error);
      }
      tellOfRows();
      replies.ready(link.status());
    }
    skipping = false;
    letGo();
  }

  /** An idle client must not keep its last rows in memory. */
  private void letGo() {
    place = Place.NONE;
    Portal unnamed = portals.get("");
    if (!wire.inTransaction()) {
      portals.clear();
      wire.doubtTables();
    } else if (unnamed != null && unnamed.spent()) {
      portals.remove("");
    }
  }
}
