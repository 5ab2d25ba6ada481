package dev.winnow.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Runs a check on one generated load after another. A seed gives the same load on every database
 * and through every front. {@code -Dwinnow.seed} sets the first.
 */
final class GeneratedLoads {
  static final int FIRST_SEED = Integer.getInteger("winnow.seed", 0);
  private static final int CASES_PER_SCHEMA = 10;

  /** Compares a front with the model, on tables that hold only the scenario's stored rows. */
  interface Check {
    /** Says whether the load stopped. */
    boolean on(Scenario scenario, SchemaTables tables, int seed) throws Exception;
  }

  private GeneratedLoads() {}

  static void check(Database kind, int cases, Check check) {
    int stops = 0;
    for (int seed = FIRST_SEED; seed < FIRST_SEED + cases; ) {
      try (TestDatabase db = kind.create()) {
        GeneratedSchema schema = GeneratedSchema.generate(random(-1 - seed / CASES_PER_SCHEMA));
        SchemaTables tables = new SchemaTables(db, schema);
        do {
          Scenario scenario = Scenario.generate(random(seed), schema);
          try {
            tables.reset(scenario.stored());
            stops += check.on(scenario, tables, seed) ? 1 : 0;
          } catch (Exception | AssertionError failure) {
            throw new AssertionError("seed " + seed + ": " + scenario, failure);
          }
        } while (++seed % CASES_PER_SCHEMA != 0 && seed < FIRST_SEED + cases);
      }
    }
    if (cases >= 100) {
      assertThat(stops)
          .as("loads that stop, and loads that do not")
          .isBetween(cases / 10, cases * 9 / 10);
    }
  }

  /** Neighbouring seeds would start Random with nearly the same numbers. */
  static Random random(long seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }
}
