package dev.winnow.it.model.program;

import dev.winnow.it.model.program.Step.Action;
import dev.winnow.it.model.program.Step.Control;
import dev.winnow.it.model.program.Step.Empty;
import dev.winnow.it.model.program.Step.Form;
import dev.winnow.it.model.program.Step.Insert;
import dev.winnow.it.model.program.Step.OpenScope;
import dev.winnow.it.model.program.Step.Read;
import dev.winnow.it.model.program.Step.UpdateNotes;
import dev.winnow.it.model.program.Step.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Makes up a program's steps, one by one. The program is never told of a skipped row, so it goes on
 * to use the rows that it has sent, mostly the latest.
 */
final class StepGenerator {
  /** No claim has this id. */
  static final int MISSING = 999;

  static final List<Row> STORED =
      List.of(
          new Row(Table.CLAIMS, 1, 1, 1, 0, 1),
          new Row(Table.CLAIMS, 2, 2, 2, 0, 1),
          new Row(Table.CLAIMS, 3, 3, 3, 0, 1),
          new Row(Table.CLAIM_LINES, 4, 1, 4, 1, 1),
          new Row(Table.CLAIM_LINES, 5, 1, 5, 1, 1),
          new Row(Table.CLAIM_LINES, 6, 2, 6, 2, 1),
          new Row(Table.NOTES, 7, 7, 7, 0, 1));

  private static final List<OpenScope> SCOPES =
      List.of(
          new OpenScope("stopOnErrors", String.valueOf(ProgramSetup.LIMIT)),
          new OpenScope("stopOnErrors", "0"),
          new OpenScope("duplicateParentRowHandling", "firstRow"),
          new OpenScope("tolerate", "all"),
          new OpenScope("tolerate", "none"));

  private final Random random;
  private final ProgramSetup setup;
  private final List<Row> known = new ArrayList<>(STORED);
  private final double faultRate;
  private int serial = 10;
  private Row awaitsLines;

  StepGenerator(long seed, ProgramSetup setup) {
    // Neighbouring seeds would start Random with nearly the same numbers.
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.setup = setup;
    this.faultRate = pick(List.of(0.15, 0.3, 0.5));
  }

  /** A step that may not be possible just now. */
  Step next(ProgramModel model) {
    if (awaitsLines != null) {
      List<Row> lines = List.of(lineFor(awaitsLines), lineFor(awaitsLines));
      awaitsLines = null;
      return new Insert(lines, pick(List.of(Form.values())), false, false);
    }
    // By chance alone, few lone lines and few of another borrower would point to a skipped key.
    Row claim = known(Table.CLAIMS);
    Key key = Key.ofClaim(claim.id());
    if (model.skipped(key) && random.nextInt(4) == 0) {
      if (model.inTransaction() || model.state().holder(key) == null) {
        return new Insert(List.of(lineFor(claim)), Form.PREPARED, false, false);
      }
      awaitsLines = claim;
      return pick(List.of(Control.NEXT_BORROWER, Control.OTHER_BORROWER));
    }
    if (model.autoCommit() && random.nextInt(4) == 0) {
      return Control.TOGGLE_AUTO_COMMIT;
    }

    int roll = random.nextInt(100);
    if (roll < 4 && setup.upsertClause() != null) {
      return upsert();
    } else if (roll < 42) {
      return insert(roll < 22 ? Table.CLAIMS : roll < 39 ? Table.CLAIM_LINES : Table.NOTES, model);
    } else if (roll < 59) {
      return write();
    } else if (roll < 61) {
      return new UpdateNotes(++serial);
    } else if (roll < 63) {
      return new Empty(pick(List.of(Table.values())));
    } else if (roll < 66) {
      return new Read(pick(List.of(Table.CLAIMS, Table.CLAIMS, Table.CLAIM_LINES)));
    } else if (roll < 70) {
      return pick(SCOPES);
    }
    return roll < 84 ? Control.COMMIT : pick(List.of(Control.values()));
  }

  /** The program has sent these rows, and takes them for stored. */
  void sent(List<Row> rows) {
    known.addAll(rows);
  }

  private Insert insert(Table table, ProgramModel model) {
    boolean large = random.nextInt(25) == 0;
    int size = large ? 19 + random.nextInt(4) : random.nextInt(5) < 2 ? 1 : 2 + random.nextInt(2);
    List<Row> rows = new ArrayList<>();
    while (rows.size() < size) {
      Row good = good(table);
      if (large) {
        rows.add(random.nextInt(5) < 3 ? good.withAmount(null) : good);
      } else {
        rows.add(random.nextDouble() < faultRate ? faulty(good, rows, model.state()) : good);
      }
    }
    boolean generated = setup.generatedKeys() && table == Table.CLAIMS;
    return new Insert(
        rows, pick(List.of(Form.values())), generated && random.nextInt(3) > 0, false);
  }

  private Insert upsert() {
    List<Row> rows = new ArrayList<>();
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      Row row = random.nextInt(4) == 0 ? good(Table.CLAIMS) : known(Table.CLAIMS);
      rows.add(row.withAmount(random.nextDouble() < faultRate ? null : ++serial));
    }
    return new Insert(rows, pick(List.of(Form.values())), false, true);
  }

  private Row good(Table table) {
    if (table == Table.CLAIM_LINES) {
      return lineFor(known(Table.CLAIMS));
    }
    serial++;
    return new Row(table, serial, serial, serial, 0, 1);
  }

  private Row lineFor(Row claim) {
    serial++;
    return new Row(Table.CLAIM_LINES, serial, claim.id(), serial, claim.who(), 1);
  }

  private Row faulty(Row good, List<Row> ofCall, State state) {
    Table table = good.table();
    List<Row> stored = state.rowsOf(table);
    Row earlier =
        !ofCall.isEmpty() && random.nextInt(5) == 0
            ? pick(ofCall)
            : stored.isEmpty() || random.nextBoolean() ? known(table) : pick(stored);
    boolean statesId = !setup.generatedKeys() || table != Table.CLAIMS;
    int id = statesId ? earlier.id() : good.id();
    int otherRef = table == Table.CLAIMS ? earlier.ref() : MISSING;
    Row repeat = statesId ? good.withId(id) : withRef(good, otherRef);
    return switch (table == Table.NOTES ? 0 : random.nextInt(8)) {
      case 0, 1 -> good.withAmount(null);
      case 2 -> repeat.withAmount(null);
      case 3, 4 -> repeat;
      case 5 -> withRef(good, otherRef);
      // The same row again, mended if it was invalid.
      default -> earlier.withId(id).withAmount(Objects.requireNonNullElse(earlier.amount(), 1));
    };
  }

  private static Row withRef(Row row, int ref) {
    return new Row(row.table(), row.id(), ref, row.who(), row.means(), row.amount());
  }

  private Write write() {
    Action action = random.nextInt(4) == 0 ? Action.UPDATE : pick(List.of(Action.values()));
    boolean ofLine = (action == Action.UPDATE || action == Action.DELETE) && random.nextInt(3) == 0;
    Row meant = known(ofLine ? Table.CLAIM_LINES : Table.CLAIMS);
    return new Write(
        action, pick(meant.keys()), meant.who(), ++serial, pick(List.of(Form.values())));
  }

  private Row known(Table table) {
    List<Row> rows = known.stream().filter(row -> row.table() == table).toList();
    int recent = random.nextInt(4) == 0 ? rows.size() : Math.min(3, rows.size());
    return rows.get(rows.size() - 1 - random.nextInt(recent));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
