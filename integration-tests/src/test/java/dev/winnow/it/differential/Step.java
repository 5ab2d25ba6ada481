package dev.winnow.it.differential;

import java.sql.SQLException;

/**
 * A few calls that bring no bad row, whatever came before them. So any steps can be left out of a
 * script.
 *
 * @param kind what steps that are alike have in common
 */
record Step(String kind, Action action) {
  interface Action {
    void run(Client client) throws SQLException;
  }
}
