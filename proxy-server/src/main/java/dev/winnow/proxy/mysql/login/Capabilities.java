package dev.winnow.proxy.mysql.login;

/** What client and server have agreed on. MariaDB's own flags are the upper half. */
public record Capabilities(long flags) {
  static final long NOT_MARIADB = 1;
  static final long CONNECT_WITH_DB = 1 << 3;
  static final long PROTOCOL_41 = 1 << 9;
  static final long TLS = 1 << 11;
  static final long SECURE_CONNECTION = 1 << 15;
  static final long PLUGIN_AUTH = 1 << 19;
  static final long LENGTH_ENCODED_AUTH = 1 << 21;

  private static final long COMPRESSION = 1 << 5;
  private static final long LOCAL_FILES = 1 << 7;
  private static final long MULTI_STATEMENTS = 1 << 16;
  private static final long UP_TO_SESSION_TRACKING = (1 << 24) - 1;
  private static final long EXTENDED_METADATA = 1L << 35;

  /** Later flags change how packets are laid out, and so might any that a newer server adds. */
  static final long SUPPORTED = (UP_TO_SESSION_TRACKING & ~COMPRESSION) | EXTENDED_METADATA;

  public boolean localFiles() {
    return has(LOCAL_FILES);
  }

  public boolean multiStatements() {
    return has(MULTI_STATEMENTS);
  }

  public boolean extendedMetadata() {
    return has(EXTENDED_METADATA);
  }

  boolean has(long flag) {
    return (flags & flag) != 0;
  }
}
