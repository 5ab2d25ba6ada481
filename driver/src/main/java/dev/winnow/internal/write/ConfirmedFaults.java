package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of fault for which the database has refused a row just as the screen foretold. Only
 * these does the screen reject by itself, with the state and code that the database gave then. So a
 * constraint that is switched off rejects nothing.
 *
 * <p>The process's connections share them, where URL, user and the table's definition are the same.
 */
final class ConfirmedFaults {
  private static final int MAX_TABLES = 1_000;
  private static final int MAX_KINDS = 1_000;
  // By a digest, as the URL may hold a password.
  private static final Map<Long, Map<List<Kind>, Precedent>> OF_PROCESS = new ConcurrentHashMap<>();

  private record Kind(ErrorCode code, List<String> columns, String constraint) {}

  /** The database's error without its message, which tells of another row; null if it gave none. */
  private record Precedent(@Nullable DatabaseError error) {}

  private final Table table;
  private final LoginSource login;
  private final boolean orphansFail;
  private @Nullable Map<List<Kind>, Precedent> precedents;

  ConfirmedFaults(Table table, LoginSource login, Options options) {
    this.table = table;
    this.login = login;
    this.orphansFail = options.orphans() == Options.Orphans.FAIL;
  }

  boolean any() throws DatabaseError {
    return !precedents().isEmpty();
  }

  void confirm(List<Fault> predicted, Refusal actual) throws DatabaseError {
    if (predicted.equals(actual.faults()) && precedents().size() < MAX_KINDS) {
      precedents().put(kinds(predicted), new Precedent(worded(actual.error(), "")));
    }
  }

  /** The refusal that the database would give; null if it has given none like it. */
  @Nullable Refusal verdict(List<Fault> faults) throws DatabaseError {
    Precedent precedent = precedents().get(kinds(faults));
    Refusal refusal =
        precedent == null
            ? null
            : new Refusal(faults, worded(precedent.error(), faults.get(0).description()));
    // A call that fails must do so with the database's own error.
    return refusal != null && orphansFail && refusal.has(ErrorCode.MISSING_PARENT) ? null : refusal;
  }

  private Map<List<Kind>, Precedent> precedents() throws DatabaseError {
    if (precedents != null) {
      return precedents;
    }
    long digest = 0;
    for (Object part :
        List.of(login.key(), login.url(), table.target(), table.insertTraits().definition())) {
      digest = KeyValues.digest(digest, part);
    }
    if (OF_PROCESS.size() >= MAX_TABLES) {
      OF_PROCESS.clear();
    }
    precedents = OF_PROCESS.computeIfAbsent(digest, same -> new ConcurrentHashMap<>());
    return precedents;
  }

  private static @Nullable DatabaseError worded(@Nullable DatabaseError error, String message) {
    return error == null
        ? null
        : new DatabaseError(
            error.origin(), error.state(), error.code(), message, error.detail(), null);
  }

  private static List<Kind> kinds(List<Fault> faults) {
    List<Kind> kinds = new ArrayList<>(faults.size());
    for (Fault fault : faults) {
      kinds.add(new Kind(fault.code(), fault.columns(), fault.constraint()));
    }
    return kinds;
  }
}
