package dev.winnow.it.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Generates hierarchies of rows, with faults among them, in the orders that programs send them. */
final class RowGenerator {
  private static final int MISSING = 900;

  private final Random random;
  private final GeneratedSchema schema;
  private final boolean childrenMayLead;
  private final List<List<GeneratedRow>> made = new ArrayList<>();
  private final double faultRate;
  private int serial;

  RowGenerator(Random random, GeneratedSchema schema, boolean childrenMayLead) {
    this.random = random;
    this.schema = schema;
    this.childrenMayLead = childrenMayLead;
    this.faultRate = List.of(0.0, 0.02, 0.05, 0.12).get(random.nextInt(4));
    schema.links().forEach(table -> made.add(new ArrayList<>()));
  }

  /** One good row in each table, parents first. */
  List<GeneratedRow> stored() {
    List<GeneratedRow> rows = new ArrayList<>();
    for (int i = 0; i < schema.tables(); i++) {
      int table =
          schema.lookup() == GeneratedSchema.NO_LOOKUP
              ? i
              : (i + schema.lookup()) % schema.tables();
      List<Integer> parents = new ArrayList<>();
      schema
          .links()
          .get(table)
          .forEach(parent -> parents.add(parent == table ? null : made.get(parent).get(0).key()));
      serial++;
      rows.add(
          remember(
              new GeneratedRow(serial, table, serial, parents, serial, GeneratedRow.Flaw.NONE)));
    }
    return rows;
  }

  List<GeneratedRow> transaction() {
    List<GeneratedRow> lookups = new ArrayList<>();
    for (int left =
            schema.lookup() == GeneratedSchema.NO_LOOKUP
                ? 0
                : random.nextInt(2) * random.nextInt(5);
        left > 0;
        left--) {
      lookups.add(row(schema.lookup(), null));
    }
    List<GeneratedRow> rows = new ArrayList<>();
    for (int rounds = 1 + random.nextInt(4); rounds > 0; rounds--) {
      List<GeneratedRow> round = new ArrayList<>();
      for (int roots = random.nextBoolean() ? 1 : 1 + random.nextInt(schema.tables() == 1 ? 20 : 5);
          roots > 0;
          roots--) {
        hierarchy(0, null, round);
      }
      rows.addAll(ordered(round));
    }
    int afterFirstRoots = (int) rows.stream().takeWhile(row -> row.table() == 0).count();
    rows.addAll(random.nextBoolean() ? 0 : afterFirstRoots, lookups);
    return rows;
  }

  private List<GeneratedRow> ordered(List<GeneratedRow> depthFirst) {
    // A generated key is known only once its row has been sent.
    int order =
        random.nextInt(schema.key() == GeneratedSchema.Key.GENERATED ? 3 : childrenMayLead ? 6 : 4);
    if (order >= 2) {
      Collections.shuffle(depthFirst, random);
    }
    if (order == 1
        || order == 2
        || (order == 0 && schema.key() == GeneratedSchema.Key.GENERATED && schema.tables() > 2)) {
      depthFirst.sort(Comparator.comparing(GeneratedRow::table));
    } else if (order == 3) {
      depthFirst.sort(Comparator.comparing(row -> row.table() > 0));
    }
    return depthFirst;
  }

  private void hierarchy(int table, GeneratedRow parent, List<GeneratedRow> into) {
    GeneratedRow row = row(table, parent);
    into.add(row);
    for (int child = table + 1; child < schema.tables(); child++) {
      if (child != schema.lookup() && schema.links().get(child).get(0) == table) {
        for (int left = random.nextInt(table == 0 ? 4 : 3); left > 0; left--) {
          hierarchy(child, row, into);
        }
      }
    }
  }

  private GeneratedRow row(int table, GeneratedRow owner) {
    List<Integer> parents = new ArrayList<>();
    for (int parent : schema.links().get(table)) {
      boolean owning = owner != null && parents.isEmpty();
      if (fault()) {
        parents.add(MISSING + random.nextInt(2));
      } else if (owning ? fault() : random.nextInt(3) == 0) {
        parents.add(null);
      } else {
        parents.add(owning && !fault() ? owner.key() : earlier(parent).key());
      }
    }
    serial++;
    int key =
        schema.key() != GeneratedSchema.Key.GENERATED && fault() ? earlier(table).key() : serial;
    int other = fault() ? earlier(table).other() : serial;
    GeneratedRow.Flaw flaw =
        fault()
            ? List.of(GeneratedRow.Flaw.NULL, GeneratedRow.Flaw.TOO_LONG, GeneratedRow.Flaw.CHECK)
                .get(random.nextInt(3))
            : GeneratedRow.Flaw.NONE;
    return remember(new GeneratedRow(serial, table, key, parents, other, flaw));
  }

  /** Mostly a recent row, so that it is likely to be open still. */
  private GeneratedRow earlier(int table) {
    List<GeneratedRow> rows = made.get(table);
    return rows.get(
        rows.size()
            - 1
            - random.nextInt(random.nextBoolean() ? rows.size() : Math.min(3, rows.size())));
  }

  private GeneratedRow remember(GeneratedRow row) {
    made.get(row.table()).add(row);
    return row;
  }

  private boolean fault() {
    return random.nextDouble() < faultRate;
  }
}
