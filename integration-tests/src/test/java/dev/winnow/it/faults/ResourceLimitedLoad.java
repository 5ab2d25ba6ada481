package dev.winnow.it.faults;

import dev.winnow.WinnowConnection;
import dev.winnow.it.support.Cases;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** A load that {@link ScarceResourcesTest} runs in a process with little disk or heap. */
public final class ResourceLimitedLoad {
  private ResourceLimitedLoad() {}

  /** Takes the reject file, how many parents to send, their length of text, and which are bad. */
  public static void main(String[] arguments) throws SQLException {
    int parents = Integer.parseInt(arguments[1]);
    String text = "x".repeat(Integer.parseInt(arguments[2]));
    int badEvery = Integer.parseInt(arguments[3]);
    WinnowConnection connection =
        DriverManager.getConnection(arguments[0]).unwrap(WinnowConnection.class);
    connection.setAutoCommit(false);
    String outcome = "done";
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO p VALUES (?, ?)")) {
      for (int id = 1; id <= parents; id++) {
        Cases.bind(insert, id % badEvery == 0 ? -id : id, text);
        insert.addBatch();
        if (id % 100 == 0) {
          insert.executeBatch();
        }
      }
      connection.commit();
    } catch (SQLException failure) {
      outcome = failure.getSQLState() + " " + failure.getMessage();
      outcome += " Then commit: " + Cases.failure(connection::commit).getSQLState();
    }
    connection.close();
    Cases.assertAddsUp(connection.report());
    System.out.println(outcome + "; " + connection.report().written() + " written");
  }
}
