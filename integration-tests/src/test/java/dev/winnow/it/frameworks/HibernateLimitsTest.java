package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.frameworks.HibernateClaims.Batching;
import dev.winnow.it.frameworks.HibernateClaims.Ids;
import dev.winnow.it.servers.Database;
import jakarta.persistence.EntityExistsException;
import jakarta.persistence.PersistenceException;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Where Hibernate follows an insert with work that needs the row, or never sends the insert. */
class HibernateLimitsTest extends FrameworkCases {
  private static final List<Claim> A_AND_ITS_REPEAT =
      List.of(Claim.of(1, "A", "a1"), Claim.of(2, "A", "r1"));

  HibernateLimitsTest(Database kind) {
    super(kind);
  }

  @BeforeEach
  void createTables() {
    createClaimTables(Keys.ASSIGNED);
  }

  @Test
  void unbatchedInsertsGoOnPastASkippedRow() throws IOException {
    HibernateClaims.persist(url(""), Ids.ASSIGNED, Batching.NONE, A_AND_ITS_REPEAT);

    assertThat(stored()).containsExactly("A a1");
  }

  @Test
  void aOneWayCollectionCannotPointItsLinesToASkippedClaim() {
    assertThatThrownBy(
            () ->
                persistUnidirectional(
                    UnidirectionalMappings.LateKey.class,
                    UnidirectionalMappings.LateKey::of,
                    A_AND_ITS_REPEAT))
        .isInstanceOf(PersistenceException.class)
        .rootCause()
        .hasMessageContaining("foreign key constraint");

    assertThat(stored()).isEmpty();
  }

  @Test
  void aOneWayCollectionsUpdateOfASkippedLineFindsNoRow() throws IOException {
    List<Claim> claims = List.of(Claim.of(1, "A", "a1").withUnknownProduct("a2"));

    persistUnidirectional(
        UnidirectionalMappings.LateKey.class, UnidirectionalMappings.LateKey::of, claims);

    assertThat(stored()).containsExactly("A a1");
  }

  @Test
  void aOneWayCollectionDoesNotMoveLinesUnderAStoredClaimWithTheSameId() {
    db.execute("INSERT INTO claims VALUES (1, 'OLD')");
    List<Claim> claims = List.of(Claim.of(1, "NEW", "n1"));

    assertRefused(
        () ->
            persistUnidirectional(
                UnidirectionalMappings.LateKey.class, UnidirectionalMappings.LateKey::of, claims));

    assertThat(stored()).containsExactly("OLD null");
  }

  @Test
  void aOneWayCollectionWorksWhenTheInsertCarriesTheKey() throws IOException {
    persistUnidirectional(
        UnidirectionalMappings.EarlyKey.class,
        UnidirectionalMappings.EarlyKey::of,
        DirtyClaims.ALL);

    assertOnlyBadRowsWereLeftOut();
  }

  @ParameterizedTest
  @EnumSource
  void changingASkippedEntityDoesNotOverwriteAStoredRowWithTheSameId(Batching batching) {
    db.execute("INSERT INTO claims VALUES (1, 'OLD')");
    ClaimEntity repeat = ClaimEntity.of(Claim.of(1, "NEW"), true);

    assertRefused(() -> persistThen(batching, repeat, session -> repeat.reference = "RENAMED"));

    assertThat(stored()).containsExactly("OLD null");
  }

  @Test
  void aChangeBeforeTheFlushIsRefusedToo() throws IOException {
    db.execute("INSERT INTO claims VALUES (1, 'OLD')");
    ClaimEntity repeat = ClaimEntity.of(Claim.of(1, "NEW"), true);

    try (SessionFactory factory =
        HibernateClaims.open(url(""), Ids.ASSIGNED, Batching.ORDER_INSERTS)) {
      assertRefused(
          () ->
              factory.inTransaction(
                  session -> {
                    session.persist(repeat);
                    repeat.reference = "RENAMED";
                  }));
    }

    assertThat(stored()).containsExactly("OLD null");
  }

  @Test
  void removingASkippedEntityDoesNotDeleteAStoredRowWithTheSameId() {
    db.execute("INSERT INTO claims VALUES (1, 'OLD')");
    ClaimEntity repeat = ClaimEntity.of(Claim.of(1, "NEW"), true);

    assertRefused(() -> persistThen(Batching.NONE, repeat, session -> session.remove(repeat)));

    assertThat(stored()).containsExactly("OLD null");
  }

  @Test
  void aWrittenEntityCanBeChangedThoughItsLineWasSkipped() throws IOException {
    ClaimEntity claim = ClaimEntity.of(Claim.of(1, "A", "a1").withUnknownProduct("a2"), true);

    persistThen(Batching.ORDER_INSERTS, claim, session -> claim.reference = "RENAMED");

    assertThat(stored()).containsExactly("RENAMED a1");
  }

  @Test
  void mergingASkippedEntityInALaterTransactionIsRefused() throws IOException {
    db.execute("INSERT INTO claims VALUES (1, 'OLD')");
    ClaimEntity repeat = ClaimEntity.of(Claim.of(1, "NEW"), true);

    try (SessionFactory factory =
        HibernateClaims.open(url(""), Ids.ASSIGNED, Batching.ORDER_INSERTS)) {
      factory.inTransaction(session -> session.persist(repeat));
      assertRefused(() -> factory.inTransaction(session -> session.merge(repeat)));
    }

    assertThat(stored()).containsExactly("OLD null");
    assertThat(recorded()).containsExactly("DUPLICATE_PARENT NEW");
  }

  @Test
  void oneIdTwiceInASessionFailsBeforeWinnowSeesIt() {
    List<Claim> claims = List.of(Claim.of(1, "A"), Claim.of(1, "B"));

    assertThatThrownBy(
            () -> HibernateClaims.persist(url(""), Ids.ASSIGNED, Batching.ORDER_INSERTS, claims))
        .isInstanceOf(EntityExistsException.class);

    assertThat(stored()).isEmpty();
    assertThat(rejects()).isEmpty();
  }

  private static void assertRefused(ThrowingCallable load) {
    assertThatThrownBy(load)
        .isInstanceOf(PersistenceException.class)
        .rootCause()
        .hasMessageContaining("Winnow left out a row")
        .hasFieldOrPropertyWithValue("SQLState", "WN003");
  }

  private void persistThen(Batching batching, ClaimEntity claim, Consumer<Session> change)
      throws IOException {
    try (SessionFactory factory = HibernateClaims.open(url(""), Ids.ASSIGNED, batching)) {
      factory.inTransaction(
          session -> {
            session.persist(claim);
            session.flush();
            change.accept(session);
          });
    }
  }

  private <T> void persistUnidirectional(
      Class<T> mapping, Function<Claim, T> entity, List<Claim> claims) throws IOException {
    try (SessionFactory factory =
        HibernateClaims.configure(
                url(""), Batching.ORDER_INSERTS, mapping, UnidirectionalMappings.Item.class)
            .buildSessionFactory()) {
      factory.inTransaction(session -> claims.stream().map(entity).forEach(session::persist));
    }
  }
}
