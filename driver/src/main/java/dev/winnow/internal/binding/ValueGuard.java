package dev.winnow.internal.binding;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TemporaryFile;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.schema.KeyValues;
import java.io.IOException;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.sql.SQLType;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** Refuses the values that a client would send changed, without a word. */
public final class ValueGuard {
  private final boolean surrogates;
  private final boolean notANumber;
  private final boolean infinity;

  public ValueGuard(DatabaseTraits traits) {
    this.surrogates = traits.has(Trait.REPLACES_LONE_SURROGATES);
    this.notANumber = traits.has(Trait.LACKS_NAN);
    this.infinity = traits.has(Trait.LACKS_INFINITY);
  }

  /** Checks a bound parameter, or a literal's value. */
  public void check(@Nullable Object bound) throws DatabaseError {
    Object value = bound;
    if (bound instanceof SetterCall setterCall) {
      value = setterCall.value();
      checkNarrowing(setterCall);
    }
    if (value instanceof String text) {
      if (surrogates && broken(text)) {
        throw brokenText();
      }
    } else if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
      if ((notANumber && Double.isNaN(number)) || (infinity && Double.isInfinite(number))) {
        throw refusal("22023", "the database cannot store " + number);
      }
    } else if (surrogates && value instanceof Spool spool && spool.text()) {
      checkText(spool);
    }
  }

  /** Clients keep the low bits of a number that {@code setObject} is to send as a smaller type. */
  private static void checkNarrowing(SetterCall setterCall) throws DatabaseError {
    if (!(setterCall.value() instanceof Number number) || setterCall.extras().isEmpty()) {
      return;
    }
    Object target = setterCall.extras().get(0);
    Object type = target instanceof SQLType named ? named.getVendorTypeNumber() : target;
    int bits =
        switch (type instanceof Integer code ? code : Types.OTHER) {
          case Types.TINYINT, Types.SMALLINT -> Short.SIZE;
          case Types.INTEGER -> Integer.SIZE;
          case Types.BIGINT -> Long.SIZE;
          default -> 0;
        };
    // A vendor's own type may be unsigned.
    if (bits == 0 || (target instanceof SQLType && !(target instanceof JDBCType))) {
      return;
    }
    BigDecimal exact = KeyValues.decimal(number);
    if (exact == null || exact.toBigInteger().bitLength() >= bits) {
      throw refusal(
          "22003", "the number does not fit the " + bits + "-bit type that it was bound as");
    }
  }

  private static void checkText(Spool spool) throws DatabaseError {
    try (Reader in = spool.characters()) {
      for (String chunk = Lobs.read(in, 1 << 15);
          !chunk.isEmpty();
          chunk = Lobs.read(in, 1 << 15)) {
        boolean cutInPair = Character.isHighSurrogate(chunk.charAt(chunk.length() - 1));
        if (broken(cutInPair ? chunk + Lobs.read(in, 1) : chunk)) {
          throw brokenText();
        }
      }
    } catch (IOException failure) {
      throw TemporaryFile.failure(failure);
    }
  }

  private static boolean broken(String text) {
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (Character.isSurrogate(unit)
          && (++i == text.length() || !Character.isSurrogatePair(unit, text.charAt(i)))) {
        return true;
      }
    }
    return false;
  }

  private static DatabaseError brokenText() {
    return refusal("22021", "the text holds half a surrogate pair, which UTF-8 cannot carry");
  }

  private static DatabaseError refusal(String state, String why) {
    return new DatabaseError(
        DatabaseError.Origin.GUARD, state, 0, why, DatabaseError.Detail.NONE, null);
  }
}
