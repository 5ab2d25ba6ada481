package dev.winnow.cli.plan.journal;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.plan.definition.Plan;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * What the journal keeps of the variables that a plan's tasks use. A value may be a short secret,
 * so its digest is salted, and slow to guess.
 *
 * @param byName each variable's digest
 */
record VariableDigests(Map<String, String> byName) {
  // Stored digests depend on these.
  private static final String ALGORITHM = "PBKDF2WithHmacSHA512";
  private static final int ITERATIONS = 210_000;
  private static final int BITS = 256;

  /**
   * Those of the present values.
   *
   * @param salt random, and the same for all tries of a run
   */
  static VariableDigests of(Plan plan, String salt) {
    Map<String, String> digests = new TreeMap<>();
    plan.variables()
        .used()
        .forEach((name, value) -> digests.put(name, digest(salt + "/" + name, value)));
    return new VariableDigests(digests);
  }

  /** Refuses a restart that would do the rest of a run for other values than its beginning. */
  void requireSameAs(VariableDigests earlier, Plan plan) {
    List<String> changed =
        byName.entrySet().stream()
            .filter(
                now ->
                    !now.getValue()
                        .equals(earlier.byName.getOrDefault(now.getKey(), now.getValue())))
            .map(Map.Entry::getKey)
            .toList();
    if (!changed.isEmpty()) {
      throw Failure.fatal(
          "The value of %s has changed since plan %s began its last run, so a restart would leave the work for the old value undone. Restart with the old value, or start anew with 'winnow plan run'. If the old value was a mistake, let the unfinished tasks use a variable of another name."
              .formatted(String.join(" and of ", changed), plan.name()));
    }
  }

  private static String digest(String salt, String value) {
    PBEKeySpec key =
        new PBEKeySpec(
            ("=" + value).toCharArray(), salt.getBytes(StandardCharsets.UTF_8), ITERATIONS, BITS);
    try {
      byte[] digest = SecretKeyFactory.getInstance(ALGORITHM).generateSecret(key).getEncoded();
      return "v" + HexFormat.of().formatHex(digest);
    } catch (GeneralSecurityException everyJavaHasIt) {
      throw new IllegalStateException(everyJavaHasIt);
    }
  }
}
