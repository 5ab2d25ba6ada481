package dev.winnow.it.proxy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.proxy.Proxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A proxy in this JVM, on a free port, in front of a test's database. */
public final class ProxiedDatabase implements AutoCloseable {
  private final TestDatabase db;
  private final boolean ownsDatabase;
  private final Path rejectFile;
  private final Proxy proxy;

  private ProxiedDatabase(TestDatabase db, boolean ownsDatabase, String options) {
    this.db = db;
    this.ownsDatabase = ownsDatabase;
    try {
      rejectFile = Files.createTempDirectory("winnow-proxy-").resolve("rejects.jsonl");
      proxy = Proxy.start(settings(options));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Makes a database too, and drops it on closing. The proxy names a limit, so all inserts are
   * loads.
   *
   * @param options Winnow's options and the proxy's settings, as {@code a=1&b=2}
   */
  public static ProxiedDatabase create(Database kind, String options) {
    return new ProxiedDatabase(kind.create(), true, Cases.withLimit(options));
  }

  /** The same with no limit added. */
  public static ProxiedDatabase undeclared(Database kind, String options) {
    return new ProxiedDatabase(kind.create(), true, options);
  }

  /** Stands before a database that the caller closes. */
  public static ProxiedDatabase before(TestDatabase db, String options) {
    return new ProxiedDatabase(db, false, Cases.withLimit(options));
  }

  /** The same with no limit added. */
  public static ProxiedDatabase undeclaredBefore(TestDatabase db, String options) {
    return new ProxiedDatabase(db, false, options);
  }

  /** The value of the proxy's {@code target} for this database. */
  public static String target(TestDatabase db) {
    String scheme = db.kind() == Database.POSTGRESQL ? "postgresql" : "mysql";
    return scheme + "://" + Login.HOST + ":" + db.login().port();
  }

  private Map<String, String> settings(String options) {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("listen", Login.HOST + ":0");
    settings.put("target", target(db));
    if (!options.contains("rejectTable=")) {
      settings.put("rejectFile", rejectFile.toString());
    }
    for (String option : options.split("&", -1)) {
      if (!option.isEmpty()) {
        String[] parts = option.split("=", 2);
        settings.put(parts[0], parts[1]);
      }
    }
    return settings;
  }

  /** The database itself, for setting up and checking without the proxy. */
  public TestDatabase db() {
    return db;
  }

  public Proxy proxy() {
    return proxy;
  }

  public int port() {
    return proxy.port();
  }

  /** The way in through the proxy. {@code db().login()} is the direct one. */
  public Login login() {
    return db.login().at(port());
  }

  /**
   * The vendor's URL through the proxy, with the vendor's options added, given as {@code a=1&b=2}.
   */
  public String url(String vendorOptions) {
    return db.urlAt(port(), vendorOptions);
  }

  public Connection connect() throws SQLException {
    return connect("");
  }

  public Connection connect(String vendorOptions) throws SQLException {
    return DriverManager.getConnection(url(vendorOptions));
  }

  public Path rejectFile() {
    return rejectFile;
  }

  /** The records in the reject file so far. */
  public List<JsonNode> rejects() {
    List<JsonNode> records = new ArrayList<>();
    try {
      if (Files.exists(rejectFile)) {
        ObjectMapper json = new ObjectMapper();
        for (String line : Files.readAllLines(rejectFile)) {
          records.add(json.readTree(line));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return records;
  }

  @Override
  public void close() {
    try {
      proxy.close();
      Files.deleteIfExists(rejectFile);
      rejectFile.getParent().toFile().delete();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (ownsDatabase) {
        db.close();
      }
    }
  }
}
