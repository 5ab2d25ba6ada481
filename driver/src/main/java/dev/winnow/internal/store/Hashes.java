package dev.winnow.internal.store;

import dev.winnow.internal.schema.KeySpace;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hashes of 64 bits that stand for keys and rows. None is 0, and no two whole numbers have the same
 * from one seed. A run stores them, so they must never change.
 */
public final class Hashes {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private Hashes() {}

  public static long seed(KeySpace space) {
    return of(GOLDEN, List.of(space.table().schema(), space.table().name(), space.names()));
  }

  public static long of(long seed, @Nullable Object value) {
    return value instanceof Long number ? ofNumber(seed, number) : notZero(ofOther(seed, value));
  }

  public static long ofNumber(long seed, long number) {
    return notZero(mix(seed + number * GOLDEN));
  }

  private static long notZero(long hash) {
    return hash == 0 ? 1 : hash;
  }

  private static long ofOther(long seed, @Nullable Object value) {
    long hash = mix(seed);
    if (value instanceof List<?> parts) {
      for (Object part : parts) {
        hash = of(hash, part);
      }
    } else if (value instanceof Object[] elements) {
      return ofOther(seed, Arrays.asList(elements));
    } else if (value instanceof byte[] bytes) {
      return ofOther(seed, ByteBuffer.wrap(bytes));
    } else if (value instanceof ByteBuffer bytes) {
      for (int i = bytes.position(); i < bytes.limit(); i++) {
        hash = mix(hash + GOLDEN + bytes.get(i));
      }
    } else if (value == null) {
      return ~hash;
    } else {
      String text = value.toString();
      long word = text.length();
      for (int i = 0; i < text.length(); i++) {
        if (i % 4 == 0) {
          hash = mix(hash + GOLDEN + word);
          word = 0;
        }
        word = (word << Character.SIZE) | text.charAt(i);
      }
      hash = mix(hash + GOLDEN + word);
    }
    return hash;
  }

  // The finaliser of SplitMix64.
  private static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }
}
