package dev.winnow.it.proxy.clients;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A real client. */
interface Client {
  /**
   * Plays the sessions in order, and gives the lines that each one printed, by its name. An insert
   * prints "written" and the count, and a failure starts with "error".
   */
  Map<String, List<String>> play(List<Scenario> sessions) throws IOException, SQLException;
}
