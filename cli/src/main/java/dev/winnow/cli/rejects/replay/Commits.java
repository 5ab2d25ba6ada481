package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.ledger.LedgerTables;
import dev.winnow.internal.ledger.Receipts;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Tells which records belong to work that their checkpoint has committed. */
final class Commits {
  private final Backend backend;
  private final LedgerTables ledger;
  private final Map<String, Optional<Receipts>> byLoad = new HashMap<>();

  Commits(Backend backend, Dialect dialect) throws DatabaseError {
    this.backend = backend;
    this.ledger = LedgerTables.of(backend, dialect);
  }

  /** False if a restart of the load would send the row again. */
  boolean isFinal(StoredReject reject) throws DatabaseError {
    if (reject.text("commit").isEmpty()) {
      return true;
    }
    String load = reject.text("load");
    if (!byLoad.containsKey(load)) {
      byLoad.put(
          load,
          ledger.commits().exists(backend)
              ? Optional.of(Receipts.read(backend, ledger, load))
              : Optional.empty());
    }
    return byLoad
        .get(load)
        .filter(receipts -> receipts.isFinal(reject.text("commit"), reject.position()))
        .isPresent();
  }
}
