import dev.winnow.WinnowConnection;
import java.io.File;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;

/** The worked example, as a user's program. */
public class Claims {
  public static void main(String[] arguments) throws SQLException {
    String url = "jdbc:winnow:h2:mem:claims;stopOnErrors=5;onStop=commit";
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement()) {
      sql.execute("CREATE TABLE products (id INT PRIMARY KEY) AS SELECT 1");
      sql.execute("CREATE TABLE claims (id INT PRIMARY KEY)");
      sql.execute(
          "CREATE TABLE lines (claim INT REFERENCES claims, product INT REFERENCES products)");
      connection.setAutoCommit(false);
      int[] orphans = {2, 4, 0};
      try {
        for (int claim = 1; claim <= 3; claim++) {
          sql.execute("INSERT INTO claims VALUES (" + claim + ")");
          for (int line = 0; line < 10; line++) {
            int product = line < orphans[claim - 1] ? 999 : 1;
            sql.addBatch("INSERT INTO lines VALUES (" + claim + ", " + product + ")");
          }
          sql.executeBatch();
        }
      } catch (SQLException stop) {
        System.out.println("Stopped with " + stop.getSQLState());
      }
      connection.rollback();
      ResultSet stored = sql.executeQuery("SELECT claim, COUNT(*) FROM lines GROUP BY claim");
      while (stored.next()) {
        System.out.println("Claim " + stored.getInt(1) + " has " + stored.getInt(2) + " lines");
      }
      long rejected = connection.unwrap(WinnowConnection.class).report().rejected();
      long jars =
          Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
              .filter(entry -> entry.endsWith(".jar"))
              .count();
      System.out.println(rejected + " rejected, with " + jars + " jars");
    }
  }
}
