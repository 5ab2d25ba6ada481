package dev.winnow.internal.dialect;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** How a database and its client behave, where a value is enough to say it. */
public record DatabaseTraits(KeyDelivery keyDelivery, Set<Trait> all) {
  /** Assumes only what the JDBC standard promises. */
  public static final DatabaseTraits CAUTIOUS = of(KeyDelivery.STANDARD);

  /** How the client hands over generated keys. */
  public enum KeyDelivery {
    /** Any named columns, for each row of a batch or statement. */
    ANY_COLUMN,
    /** The identity column: for each statement of a batch, at least that of its first row. */
    CONSECUTIVE_IDENTITY,
    /** The last row's id; but RETURNING gives any column. */
    LAST_ROW_ID,
    /** The named identity column, trusted for one row at a time. */
    STANDARD
  }

  /** One habit that a database has or lacks. */
  public enum Trait {
    /** After any error, the transaction refuses all work until it is rolled back. */
    ERROR_ABORTS_TRANSACTION,
    /** A statement that fails leaves nothing behind, so one row needs no savepoint. */
    ATOMIC_STATEMENTS,
    /** After a statement of several rows, the session's last key is that of the first. */
    LAST_KEY_IS_FIRST_ROW,
    /** SAVEPOINT, RELEASE SAVEPOINT and ROLLBACK TO SAVEPOINT work as SQL text. */
    SAVEPOINTS_IN_SQL,
    /** A savepoint shadows an older one of the same name, and does not replace it. */
    SAVEPOINT_NAMES_NEST,
    /** Letter case does not matter in a savepoint's name, even in quotes. */
    SAVEPOINT_NAMES_IGNORE_CASE,
    /** A savepoint under auto-commit begins a transaction. */
    SAVEPOINT_BEGINS_TRANSACTION,
    /** A SELECT needs no FROM, and means there what an expression means in VALUES. */
    SELECT_WITHOUT_FROM,
    /** A plain read may miss rows that constraints see; LOCK IN SHARE MODE does not. */
    SHARE_LOCK_SEES_LATEST,
    /**
     * The rows that a failed insert takes back leave locks on their gaps, on which loaders with
     * different keys deadlock. Only a rollback to before the transaction's first row frees them.
     */
    UNDONE_ROWS_LOCK_GAPS,
    /** A query may end in FOR UPDATE, which locks its rows. */
    LOCKING_READS,
    /** The client may store a date or time as a number of milliseconds. */
    TIMES_AS_NUMBERS,
    /** A text parameter is compared with another type only if it is sent untyped. */
    STRICT_PARAMETER_TYPES,
    /** A cast in standard SQL gives a parameter the value that its column would hold. */
    STANDARD_CASTS,
    /** A column's default may draw on a sequence, and the information schema shows it. */
    SEQUENCE_DEFAULTS,
    /** Zero in an identity column asks for the next number, as NULL does. */
    ZERO_GENERATES_KEY,
    /** The generated key of a row that was rolled back is given to the next row. */
    REUSES_KEYS,
    /** A call costs no round trip, as the database usually runs in this process. */
    CHEAP_CALLS,
    /** A VALUES list can stand for a query, and keeps the types of its parameters. */
    VALUES_IS_A_QUERY,
    /** Extra digits of a second are cut off, not rounded. */
    TRUNCATES_SECONDS,
    /** The client sends text as UTF-8, and replaces half a surrogate pair. */
    REPLACES_LONE_SURROGATES,
    /** NaN is stored as another value, or breaks the statement. */
    LACKS_NAN,
    /** Infinity is stored as another value, or breaks the statement. */
    LACKS_INFINITY,
    /** Asked for generated keys in general, the client returns every column. */
    KEYS_ARE_WHOLE_ROWS,
    /** A function that a query calls can change, for good, what a table's name means. */
    FUNCTIONS_CHANGE_NAMES,
    /** An INSERT may end in RETURNING. */
    RETURNING,
    /** It has PostgreSQL's COPY FROM STDIN, which that database's own client can feed. */
    COPY,
    /** It has MySQL's {@code sql_select_limit}, by which a session cuts every result short. */
    SELECT_LIMIT,
    /** It has MariaDB's bulk command, which that database's own client uses for a batch. */
    BULK_COMMAND,
    /** Its clients may rewrite a batch as one INSERT, and save no round trip unless they do. */
    REWRITES_BATCHES,
    /** It has MySQL's literals, which are faster to spell than a client binds parameters. */
    MYSQL_LITERALS,
    /** The client stores any object as its {@code toString()}. */
    OBJECTS_AS_TEXT,
    /** Its dumps give values for generated columns, which it ignores only outside strict mode. */
    DUMPS_COMPUTED_VALUES
  }

  public static DatabaseTraits of(KeyDelivery keyDelivery, Trait... traits) {
    return new DatabaseTraits(keyDelivery, Set.of()).with(traits);
  }

  public DatabaseTraits with(Trait... more) {
    Set<Trait> both = EnumSet.noneOf(Trait.class);
    both.addAll(all);
    Collections.addAll(both, more);
    return new DatabaseTraits(keyDelivery, Collections.unmodifiableSet(both));
  }

  public boolean has(Trait trait) {
    return all.contains(trait);
  }
}
