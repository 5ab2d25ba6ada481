package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.mysql.packet.CommandCode;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.RowFormat;
import java.util.StringJoiner;

/**
 * The settings that the proxy changes for its own statements. They are put back before anything of
 * the client's reaches the server, so that a run of inserts pays for them once.
 */
final class Overrides {
  private final ServerConnection connection;
  private String undo = "";
  private boolean inForce;
  private boolean autoCommitOff;

  Overrides(ServerConnection connection) {
    this.connection = connection;
  }

  /** Whether auto-commit is off on the server, though the client has it on. */
  boolean autoCommitOff() {
    return autoCommitOff;
  }

  /**
   * Outside strict mode the server bends bad values. Without unique checks, MariaDB answers a
   * duplicate by dropping earlier rows too. A limit on rows would cut the engine's queries short.
   */
  void impose(SessionVariables facts) throws DatabaseError {
    if (inForce) {
      return;
    }
    StringJoiner ours = new StringJoiner(", ");
    StringJoiner theirs = new StringJoiner(", ");
    String mode = facts.sqlMode();
    if (!facts.strict()) {
      ours.add("SESSION sql_mode = '" + (mode.isEmpty() ? "" : mode + ",") + "STRICT_ALL_TABLES'");
      theirs.add("SESSION sql_mode = '" + mode + "'");
    }
    if (!facts.uniqueChecks()) {
      ours.add("SESSION unique_checks = 1");
      theirs.add("SESSION unique_checks = 0");
    }
    if (!facts.selectLimit().equals(SessionVariables.NO_LIMIT)) {
      ours.add("SESSION sql_select_limit = " + SessionVariables.NO_LIMIT);
      theirs.add("SESSION sql_select_limit = " + facts.selectLimit());
    }
    set(ours.toString());
    undo = theirs.toString();
    inForce = true;
  }

  /** Not START TRANSACTION, which would release the table locks of a dump. */
  void turnAutoCommitOff() throws DatabaseError {
    if (!autoCommitOff) {
      set("SESSION autocommit = 0");
      autoCommitOff = true;
    }
  }

  void restoreAutoCommit() throws DatabaseError {
    if (autoCommitOff) {
      set("SESSION autocommit = 1");
      autoCommitOff = false;
    }
  }

  void restoreAll() throws DatabaseError {
    restoreAutoCommit();
    if (inForce) {
      set(undo);
      inForce = false;
    }
  }

  private void set(String assignments) throws DatabaseError {
    if (!assignments.isEmpty()) {
      connection.request(
          new PayloadBuilder().number(CommandCode.QUERY, 1).ascii("SET " + assignments).build(),
          RowFormat.TEXT);
    }
  }
}
