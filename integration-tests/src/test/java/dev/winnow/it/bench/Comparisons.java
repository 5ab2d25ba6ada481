package dev.winnow.it.bench;

import static dev.winnow.it.bench.Comparison.Client.TUNED;
import static dev.winnow.it.bench.Comparison.Client.UNTUNED;
import static dev.winnow.it.bench.Comparison.Client.WINNOW;

import dev.winnow.it.bench.Comparison.Side;
import dev.winnow.it.servers.Database;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What the benchmark compares. */
final class Comparisons {
  private Comparisons() {}

  static List<Comparison> on(Database kind) {
    Rows claims = Rows.claims(Schema.NARROW);
    Rows clean = Rows.lines(Schema.NARROW, 0);
    Rows dirty = Rows.lines(Schema.NARROW, 0.01);
    Rows refused = Rows.lines(Schema.TRIGGER, 0.01);
    boolean savepoints = kind == Database.POSTGRESQL;
    int rounds = kind == Database.H2 ? 10 : 1;
    Side fastest = batches(TUNED, clean);
    List<Comparison> all = new ArrayList<>();
    all.add(winnow("Clean", Schema.NARROW, 0));
    all.add(winnow("1% bad", Schema.NARROW, 0.01));
    all.add(winnow("10% bad", Schema.NARROW, 0.1));
    boolean hasUuids = kind == Database.POSTGRESQL || kind == Database.H2;
    all.add(
        winnow("Random UUID keys, 1% bad", hasUuids ? Schema.UUID_KEYS : Schema.TEXT_KEYS, 0.01));
    if (kind == Database.POSTGRESQL) {
      Side checked = batches(Comparison.Client.WITH_BATCH_LINK_CHECKS, dirty);
      all.add(
          new Comparison(
              "linkChecks=batch, 1% bad", Schema.NARROW, false, false, fastest, checked));
    }
    if (kind != Database.H2) {
      all.add(winnow("1 ms of delay, 1% bad", Schema.NARROW, 0.01).delayed(Duration.ofMillis(1)));
    }
    Rows few = clean.first(Schema.CLAIMS);
    Comparison.Work alone = connection -> Way.underAutoCommit(connection, few);
    all.add(
        new Comparison(
            "Lone rows under auto-commit",
            Schema.NARROW,
            false,
            false,
            new Side(TUNED, few.good(), alone),
            new Side(WINNOW, few.good(), alone)));
    all.add(
        new Comparison(
            "Parents then children, 1% bad",
            Schema.NARROW,
            true,
            false,
            new Side(
                TUNED, clean.good(), connection -> Way.tableByTable(connection, claims, clean)),
            new Side(
                WINNOW,
                dirty.good(),
                dirty.bad(),
                connection -> Way.tableByTable(connection, claims, dirty))));
    Comparison.Work byClaim = connection -> Way.claimByClaim(connection, claims, clean);
    all.add(
        new Comparison(
            "Claim by claim",
            Schema.NARROW,
            true,
            false,
            new Side(TUNED, clean.good(), byClaim),
            new Side(WINNOW, clean.good(), byClaim)));
    all.add(
        new Comparison(
            "Trigger, against row by row",
            Schema.TRIGGER,
            false,
            kind != Database.H2,
            new Side(
                TUNED, refused.good(), connection -> Way.rowByRow(connection, refused, savepoints)),
            batches(WINNOW, refused)));
    all.add(
        new Comparison(
            "Trigger, against halving",
            Schema.TRIGGER,
            false,
            true,
            new Side(TUNED, refused.good(), connection -> Way.halving(connection, refused)),
            batches(WINNOW, refused)));
    Comparison.Work passing = connection -> Way.readAndUpdate(connection, rounds);
    all.add(
        new Comparison(
            "Reads and updates",
            Schema.NARROW,
            false,
            false,
            new Side(UNTUNED, 0, passing),
            new Side(WINNOW, 0, passing)));
    all.add(winnow("Wide table, 1% bad", Schema.WIDE, 0.01));
    all.add(winnow("A million rows stored, 1% bad", Schema.LARGE, 0.01));
    Side plain = batches(WINNOW, clean);
    all.add(
        ledger(
            "Checkpoint, against none", plain, batches(Comparison.Client.WITH_CHECKPOINT, clean)));
    all.add(ledger("Run, against none", plain, batches(Comparison.Client.WITH_RUN, clean)));
    all.add(
        ledger(
            "Checkpoint and run, against none",
            plain,
            batches(Comparison.Client.WITH_BOTH, clean)));
    all.add(other("Vendor untuned, clean", fastest, batches(UNTUNED, clean)));
    all.add(
        other(
            "Row by row, 1% bad",
            fastest,
            new Side(
                TUNED, dirty.good(), connection -> Way.rowByRow(connection, dirty, savepoints))));
    all.add(
        other(
            "Halving, 1% bad",
            fastest, new Side(TUNED, dirty.good(), connection -> Way.halving(connection, dirty))));
    all.add(
        other(
            "Spring Batch skipping, 1% bad",
            fastest,
            new Side(
                TUNED, dirty.good(), connection -> SpringBatchSkipping.load(connection, dirty))));
    if (kind != Database.H2) {
      Rows repeats = clean.withRepeats(100);
      all.add(
          other(
              "Native skipping, 1% duplicates",
              fastest,
              new Side(
                  TUNED,
                  repeats.good(),
                  connection -> Way.nativeSkipping(connection, repeats, kind))));
    }
    return all;
  }

  private static Comparison winnow(String name, Schema schema, double badShare) {
    return new Comparison(
        name,
        schema,
        false,
        schema == Schema.LARGE || schema == Schema.WIDE,
        batches(TUNED, Rows.lines(schema, 0)),
        batches(WINNOW, Rows.lines(schema, badShare)));
  }

  private static Comparison ledger(String name, Side without, Side with) {
    return new Comparison(name, Schema.NARROW, false, false, without, with);
  }

  private static Comparison other(String name, Side fastest, Side candidate) {
    return new Comparison(name, Schema.NARROW, false, true, fastest, candidate);
  }

  private static Side batches(Comparison.Client client, Rows rows) {
    return new Side(client, rows.good(), rows.bad(), connection -> Way.batches(connection, rows));
  }
}
