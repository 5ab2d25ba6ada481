package dev.winnow.it.model.program;

import dev.winnow.it.servers.Database;
import java.util.List;
import java.util.Map;

/**
 * What some programs in a row have in common.
 *
 * @param options those of the pool's URL, or of the proxy
 * @param otherClientMode whether the client sends its statements in its less usual way
 */
record ProgramSetup(
    Database kind,
    boolean proxied,
    LoadOptions options,
    boolean generatedKeys,
    boolean cascades,
    boolean otherClientMode) {
  /** Low enough that the errors of a few borrowers would pass it, if they were added up. */
  static final int LIMIT = 8;

  private static final List<LoadOptions> OPTIONS =
      List.of(
          new LoadOptions(Map.of()),
          LoadOptions.of("stopOnErrors", LIMIT),
          new LoadOptions(Map.of()),
          LoadOptions.of("tolerate", "all"),
          LoadOptions.of("stopOnErrors", 0));

  /** The choices turn at different rates, so that a few setups in a row hold each of them. */
  static ProgramSetup number(int number, Database kind, boolean proxied) {
    return new ProgramSetup(
        kind,
        proxied,
        OPTIONS.get(number % OPTIONS.size()),
        number % 3 == 2 || number % 7 == 4,
        number % 2 == 1,
        number % 4 >= 2);
  }

  /** MySQL's clients send a batch row by row, as does PostgreSQL's in the simple protocol. */
  boolean batchIsOneCall() {
    return !proxied || (kind == Database.POSTGRESQL && !otherClientMode);
  }

  /** MySQL's insert id on the wire counts as returned keys. */
  boolean alwaysReturnsKeys() {
    return proxied && kind != Database.POSTGRESQL;
  }

  /** Null where programs send no upserts. */
  String upsertClause() {
    return generatedKeys
        ? null
        : switch (kind) {
          case MYSQL, MARIADB -> " ON DUPLICATE KEY UPDATE amount = VALUES(amount)";
          case POSTGRESQL, SQLITE -> " ON CONFLICT (id) DO UPDATE SET amount = excluded.amount";
          case H2, HSQLDB -> null;
        };
  }
}
