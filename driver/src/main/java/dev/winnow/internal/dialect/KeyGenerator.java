package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Uses up keys of an identity column, as if rows had been written and deleted. The database gives
 * them to no other row, in any session.
 */
public interface KeyGenerator {
  /** For a database on which that cannot be done. */
  KeyGenerator NONE = (backend, request) -> null;

  /**
   * Asks for one key for each row.
   *
   * @param rows each row's values, as far as they are known
   */
  record Request(TableFacts table, Column key, List<Map<Column, @Nullable Object>> rows) {}

  /** Keys that follow each other. */
  record Keys(BigInteger first, long step) {
    public BigInteger at(int index) {
      return first.add(BigInteger.valueOf(step * index));
    }
  }

  /**
   * Uses up the keys. That may change the session's last key.
   *
   * @return null if they cannot be had
   */
  @Nullable Keys draw(Backend backend, Request request) throws DatabaseError;

  /** The lowest key that the table may yet give; null if it is not known. */
  default @Nullable BigInteger next(Backend backend, TableFacts table) throws DatabaseError {
    return null;
  }

  /**
   * Finds the keys that the session's last insert, of all these rows, used up before it failed.
   *
   * @param nextBefore what {@link #next} would have given at some time before that insert
   * @return null unless it is certain that they are this insert's, and enough
   */
  default @Nullable Keys reclaim(
      Backend backend, Request request, BigInteger nextBefore, DatabaseError failure)
      throws DatabaseError {
    return null;
  }

  /** Whether this session stores a zero as it is, on a database where it may ask for a key. */
  default boolean storesZero(Backend backend) throws DatabaseError {
    return false;
  }
}
