package dev.winnow.it.support;

import dev.winnow.it.servers.Database;

/**
 * A database, and the settings of its client.
 *
 * @param vendorOptions as {@code a=1&b=2}
 */
public record Setup(Database kind, String vendorOptions) {
  public Setup(Database kind) {
    this(kind, "");
  }

  /** The option by which the client rewrites batches, or stops doing so. */
  public static String otherBatchMode(Database kind) {
    return switch (kind) {
      case MYSQL -> "rewriteBatchedStatements=true";
      case POSTGRESQL -> "reWriteBatchedInserts=true";
      case MARIADB -> "useBulkStmts=false&useBulkStmtsForInserts=false";
      default -> "";
    };
  }
}
