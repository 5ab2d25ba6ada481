package dev.winnow.internal.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.jdbc.JdbcCatalog;
import dev.winnow.internal.jdbc.JdbcRow;
import dev.winnow.internal.jdbc.JdbcSessions;
import dev.winnow.internal.jdbc.KeyRequest;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recognised.Action;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.vendor.Dialects;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The session's states, under a scripted front on in-memory H2. */
class LoadSessionTest {
  /** A client that controls its transaction by JDBC, and whose next write can be made to fail. */
  private final class ScriptedFront implements SessionControl {
    private DatabaseError nextWriteFails;

    Backend backend() {
      JdbcBackend real = new JdbcBackend(connection, dialect);
      return (Backend)
          java.lang.reflect.Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Backend.class},
              (self, method, arguments) -> {
                catalogQueries += method.getName().equals("query") ? 1 : 0;
                DatabaseError failure = nextWriteFails;
                if (failure != null
                    && method.getName().equals("prepare")
                    && ((RowBatch) arguments[0]).row(0).value(0).toString().equals("99")) {
                  nextWriteFails = null;
                  return new PreparedWrite() {
                    @Override
                    public boolean oneStatement() {
                      return true;
                    }

                    @Override
                    public List<WriteResult> write() throws DatabaseError {
                      throw failure;
                    }
                  };
                }
                try {
                  return method.invoke(real, arguments);
                } catch (InvocationTargetException thrown) {
                  throw thrown.getCause();
                }
              });
    }

    @Override
    public Status status() {
      return Status.UNKNOWN;
    }

    @Override
    public boolean inTransaction() {
      return !autoCommit();
    }

    @Override
    public boolean autoCommit() {
      return ask(connection::getAutoCommit);
    }

    @Override
    public void beginOwn() {
      setAutoCommit(false);
    }

    @Override
    public void endOwn(boolean failed) {
      setAutoCommit(true);
    }

    @Override
    public void rollBackForClient() {
      execute("ROLLBACK");
    }

    @Override
    public void invalidateCaches() {}
  }

  private final ScriptedFront front = new ScriptedFront();
  private Connection connection;
  private Connection observer;
  private String url;
  private int catalogQueries;
  private Dialect dialect;
  private Path rejectFile;
  private LoadSession session;

  @BeforeEach
  void connect(@TempDir Path folder) throws Exception {
    url = "jdbc:h2:mem:" + UUID.randomUUID();
    connection = DriverManager.getConnection(url);
    observer = DriverManager.getConnection(url);
    dialect = Dialects.of(new JdbcCatalog(connection).product());
    rejectFile = folder.resolve("rejects.jsonl");
    execute("CREATE TABLE p (id INT PRIMARY KEY, name VARCHAR(9) NOT NULL)");
    execute("CREATE TABLE c (id INT PRIMARY KEY, p INT REFERENCES p (id))");
  }

  @AfterEach
  void disconnect() throws SQLException {
    session.close();
    connection.close();
    observer.close();
  }

  @Test
  void aStopHoldsUntilTheClientEndsItsTransactionAndThenTheCountStartsAgain() throws Exception {
    start(FrontTraits.JDBC, "maxErrors=1", "hierarchy=none");
    setAutoCommit(false);

    InsertResult stopped = insert("p", "(1, 'a'), (2, NULL), (3, NULL), (4, 'd')");
    InsertResult refused = insert("p", "(5, 'e')");

    assertThat(stopped.failure().state()).isEqualTo("WN001");
    assertThat(List.of(stopped.stored(0), stopped.stored(1), stopped.stored(3)))
        .containsExactly(true, false, false);
    assertThat(refused.failure()).isSameAs(stopped.failure());
    assertThat(refused.storedRows()).isZero();
    commit();
    insert("p", "(6, NULL), (7, 'g')").orThrow();
    commit();
    assertThat(committed("p")).containsExactly(1, 7);
    assertThat(session.report().unwritten()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStopAtCommitLeavesTheEarlierHierarchiesOnlyWhereTheClientCanStillCommit(boolean wire)
      throws Exception {
    start(wire ? FrontTraits.WIRE : FrontTraits.JDBC, "maxErrors=0");
    setAutoCommit(false);
    insert("p", "(1, 'a'), (2, NULL)").orThrow();

    DatabaseError stop = catchThrowableOfType(DatabaseError.class, this::commit);

    assertThat(stop.state()).isEqualTo("WN001");
    assertThat(session.active()).isEqualTo(!wire);
    commit();
    assertThat(committed("p")).isEqualTo(wire ? List.of() : List.of(1));
    assertThat(session.report().written()).isEqualTo(wire ? 0 : 1);
  }

  @Test
  void underAutoCommitAStopHoldsOnlyForTheStatementsThatWereOpen() throws Exception {
    start(FrontTraits.JDBC, "maxErrors=0", "hierarchy=none");
    Arrival open = session.arrivalOfNewStatement();
    DatabaseError stop = session.insert(rows("p", "(1, NULL)"), open).failure();

    assertThat(session.insert(rows("p", "(2, 'b')"), open).failure()).isNotNull().isSameAs(stop);
    session.insert(rows("p", "(3, 'c')"), session.arrivalOfNewStatement()).orThrow();
    session.insert(rows("p", "(4, 'd')"), Arrival.LAST).orThrow();
    assertThat(session.insert(rows("p", "(5, 'e')"), open).failure()).isSameAs(stop);
    session.reset();
    session.insert(rows("p", "(6, 'f')"), open).orThrow();

    assertThat(committed("p")).containsExactly(3, 4, 6);
  }

  @Test
  void aTransactionThatWinnowHadToRollBackCannotCommit() throws Exception {
    start(FrontTraits.JDBC);
    setAutoCommit(false);
    insert("p", "(1, 'a')").orThrow();
    front.nextWriteFails = DatabaseError.own("58030", "no disk").losingTransaction();

    assertThat(insert("p", "(99, 'b')").failure().state()).isEqualTo("58030");

    assertThat(insert("p", "(3, 'c')").failure().state()).isEqualTo("WN005");
    assertThat(catchThrowableOfType(DatabaseError.class, this::commit).state()).isEqualTo("WN005");
    insert("p", "(4, 'd')").orThrow();
    commit();
    assertThat(committed("p")).containsExactly(4);
    assertThat(session.report().rolledBack()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedStatementKeepsItsFirstRowsOnlyWhereCountsTellOfThem(boolean wire) throws Exception {
    start(wire ? FrontTraits.WIRE : FrontTraits.JDBC);
    setAutoCommit(false);
    front.nextWriteFails = DatabaseError.own("HYT00", "timed out");
    List<Row> rows = new ArrayList<>(rows("p", "(1, 'a')").rows(Row.class));
    rows.addAll(rows("c", "(99, 1)").rows(Row.class));

    InsertResult result = session.insert(RowBatch.of(rows), Arrival.LAST);

    assertThat(result.failure().state()).isEqualTo("HYT00");
    assertThat(catchThrowableOfType(DatabaseError.class, this::commit) != null).isEqualTo(wire);
    assertThat(committed("p")).isEqualTo(wire ? List.of() : List.of(1));
  }

  @Test
  void aStopInWinnowsOwnTransactionTakesTheWritesThatCameWithTheRows() throws Exception {
    start(FrontTraits.WIRE, "maxErrors=0", "hierarchy=none");
    assertThat(session.beginOwn()).isTrue();
    session.after(session.before(Command.WRITE), null);
    execute("INSERT INTO p VALUES (9, 'other')");

    InsertResult result = insert("p", "(1, 'a'), (2, NULL)");

    assertThat(result.failure().message()).contains("other writes were sent in the same implicit");
    assertThat(session.ownsTransaction()).isFalse();
    assertThat(committed("p")).isEmpty();
  }

  @Test
  void aStreamCommitsWithItsLastPartAndCountsTheRowsThatWereHeld() throws Exception {
    execute("CREATE TABLE tree (id INT PRIMARY KEY, up INT REFERENCES tree (id))");
    start(FrontTraits.WIRE, "orphanRowHandling=hold");

    try (RowStream stream = open("tree")) {
      stream.add(part(stream, "tree", "(2, 1)", "(3, 77)"), false);
      assertThat(committed("tree")).isEmpty();
      stream.add(part(stream, "tree", "(1, NULL)"), true);

      assertThat(stream.stored()).isEqualTo(2);
    }
    assertThat(committed("tree")).containsExactly(1, 2);
  }

  @Test
  void aStreamThatIsBrokenOffStoresNothing() throws Exception {
    start(FrontTraits.WIRE);

    try (RowStream stream = open("p")) {
      stream.add(part(stream, "p", "(1, 'a')"), false);
    }

    assertThat(connection.getAutoCommit()).isTrue();
    assertThat(committed("p")).isEmpty();
    assertThat(session.report().rolledBack()).isOne();
  }

  @Test
  void aFailedStatementThatLeftAHeldRowCannotBeSentAgain() throws Exception {
    start(FrontTraits.WIRE, "orphanRowHandling=hold");
    setAutoCommit(false);

    try (RowStream stream = open("c")) {
      stream.add(part(stream, "c", "(1, 7)"), false);
      failLastPart(stream, "c", "(99, NULL)");
    }

    assertThat(insert("c", "(1, 7)").failure().state()).isEqualTo("WN005");
    assertThat(session.report().held()).isZero();
  }

  @Test
  void aFailedStreamWhoseRowsWerePassedOverCannotBeSentAgain() throws Exception {
    start(FrontTraits.WIRE, "checkpoint=k");
    insert("c", "(1, NULL)").orThrow();
    session.close();
    start(FrontTraits.WIRE, "checkpoint=k");
    setAutoCommit(false);

    try (RowStream stream = open("c")) {
      stream.add(part(stream, "c", "(1, NULL)"), false);
      failLastPart(stream, "c", "(99, NULL)");
    }

    assertThat(insert("c", "(1, NULL)").failure().state()).isEqualTo("WN005");
  }

  @Test
  void theReportAddsUpAsSoonAsAStreamHasFailed() throws Exception {
    start(FrontTraits.WIRE, "orphanRowHandling=hold");
    setAutoCommit(false);

    try (RowStream stream = open("c")) {
      stream.add(part(stream, "c", "(1, NULL)", "(2, 7)"), false);
      failLastPart(stream, "c", "(99, NULL)");
    }

    assertThat(session.report().rolledBack()).isOne();
    assertThat(session.report().unwritten()).isEqualTo(2);
  }

  @Test
  void rowsThatAutoCommitFindsUncommittedAreNotReportedAsRolledBack() throws Exception {
    start(FrontTraits.JDBC);
    setAutoCommit(false);
    insert("p", "(1, 'a')").orThrow();
    // As SQLite's client does when the commit at this switch finds the database busy.
    setAutoCommit(true);

    insert("p", "(2, 'b')").orThrow();

    assertThat(session.report().written()).isEqualTo(committed("p").size()).isEqualTo(2);
  }

  @Test
  void aChangeOfSchemaUnderAutoCommitCostsOneReadingOfTheCatalog() throws Exception {
    start(FrontTraits.JDBC);
    session.after(session.before(Command.CHANGE_SCHEMA), null);
    insert("p", "(1, 'a')").orThrow();
    assertThat(catalogQueries).isPositive();
    catalogQueries = 0;

    insert("p", "(2, 'b')").orThrow();

    assertThat(catalogQueries).isZero();
  }

  @Test
  void listenersHearOfSeveralStepsWhenTheirCallEnds() throws Exception {
    start(FrontTraits.JDBC, "stopOnErrors=0");
    List<Long> heard = new ArrayList<>();
    session.listeners().add(reject -> heard.add(reject.position()));

    try (ClientCall call = session.beginCall()) {
      insert("p", "(1, NULL)").orThrow();
      insert("p", "(2, 'b'), (2, 'c')").orThrow();
      assertThat(heard).isEmpty();
    }

    assertThat(heard).containsExactly(1L, 3L);
  }

  private void start(FrontTraits traits, String... settings) throws Exception {
    Map<String, String> options =
        new HashMap<>(Map.of("rejectFile", rejectFile.toString(), "tolerate", "all"));
    for (String setting : settings) {
      options.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    SideSessions side =
        new JdbcSessions(null, () -> DriverManager.getConnection(url), dialect, false);
    session =
        new LoadSession(
            new LoadSession.Front(
                traits,
                front.backend(),
                front,
                dialect,
                side,
                HeapAllowance.WHOLE_HEAP,
                () -> url,
                () -> false),
            Options.of(options));
    session.start();
  }

  private InsertResult insert(String table, String tuples) {
    return session.insert(rows(table, tuples), Arrival.LAST);
  }

  private void failLastPart(RowStream stream, String table, String tuple) throws DatabaseError {
    front.nextWriteFails = DatabaseError.own("HYT00", "timed out");
    stream.failed(
        catchThrowableOfType(
            DatabaseError.class, () -> stream.add(part(stream, table, tuple), true)));
  }

  private RowStream open(String table) throws DatabaseError {
    return session.open(session.schema().table(List.of(new Identifier(table, false))), "file");
  }

  private static RowBatch part(RowStream stream, String table, String... tuples) {
    List<Row> rows = new ArrayList<>();
    for (String tuple : tuples) {
      JdbcRow row = (JdbcRow) rows(table, tuple).row(0);
      rows.add(
          row.insert().row(new Object[0], new RowSource(stream.feed(), 1, 1, null, List.of())));
    }
    return RowBatch.of(rows);
  }

  private static RowBatch rows(String table, String tuples) {
    String sql = "INSERT INTO " + table + " VALUES " + tuples;
    InsertText text = (InsertText) Recogniser.recognise(sql, Syntax.of(), false);
    List<JdbcRow> rows = new ArrayList<>();
    new InsertForm(text, Syntax.of(), false, KeyRequest.NONE).addRows(new Object[0], rows);
    return RowBatch.of(rows);
  }

  private void commit() throws DatabaseError {
    Ticket ticket = session.before(Command.of(Action.COMMIT));
    execute("COMMIT");
    session.after(ticket, null);
  }

  private List<Integer> committed(String table) throws SQLException {
    List<Integer> ids = new ArrayList<>();
    try (Statement query = observer.createStatement();
        ResultSet rows = query.executeQuery("SELECT id FROM " + table + " ORDER BY id")) {
      while (rows.next()) {
        ids.add(rows.getInt(1));
      }
    }
    return ids;
  }

  private void setAutoCommit(boolean on) {
    ask(
        () -> {
          connection.setAutoCommit(on);
          return on;
        });
  }

  private void execute(String sql) {
    ask(
        () -> {
          try (Statement statement = connection.createStatement()) {
            return statement.execute(sql);
          }
        });
  }

  private static boolean ask(java.util.concurrent.Callable<Boolean> question) {
    try {
      return question.call();
    } catch (Exception failure) {
      throw new AssertionError(failure);
    }
  }
}
