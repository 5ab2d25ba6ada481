package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.ledger.LedgerTables;
import dev.winnow.internal.ledger.Receipts;
import dev.winnow.internal.reject.CommitStatus;
import dev.winnow.internal.reject.SessionReader;
import dev.winnow.internal.wrapper.DirectConnection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What one database knows of the work in which rejects were recorded. */
public final class RecordedWork {
  private final Backend backend;
  private final LedgerTables ledger;
  private final SessionReader.Session session;
  private final Map<String, Optional<Receipts>> receiptsByLoad = new HashMap<>();

  public RecordedWork(DirectConnection connection) throws DatabaseError {
    this.backend = connection.backend();
    this.ledger = LedgerTables.of(backend, connection.dialect());
    this.session = new SessionReader(backend, connection.dialect()).read(false);
  }

  /** This database, as that record would name it. */
  String database(StoredReject reject) {
    return session.database(reject.text("schema"));
  }

  /** Whether it names another database. */
  public boolean foreign(StoredReject reject) {
    String database = reject.text("database");
    return !database.isEmpty() && !database.equals(database(reject));
  }

  /** A checkpoint's receipt commits with the rows, so it outranks the record's own word. */
  public CommitStatus commitStatus(StoredReject reject) {
    String commit = reject.text("commit");
    if (commit.isEmpty() || foreign(reject)) {
      return reject.commitStatus();
    }
    return receiptsByLoad
            .computeIfAbsent(reject.text("load"), this::receipts)
            .filter(receipts -> receipts.isFinal(commit, reject.position()))
            .isPresent()
        ? CommitStatus.COMMITTED
        : CommitStatus.TENTATIVE;
  }

  private Optional<Receipts> receipts(String load) {
    try {
      return ledger.commits().exists(backend)
          ? Optional.of(Receipts.read(backend, ledger, load))
          : Optional.empty();
    } catch (DatabaseError failure) {
      throw Failure.of(failure);
    }
  }
}
