package dev.winnow.it.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Generates families of rows, with faults among them, in the orders that programs send them. */
final class RowMaker {
  private static final int MISSING = 900;

  private final Random random;
  private final Shape shape;
  private final boolean childrenMayLead;
  private final List<List<Sent>> made = new ArrayList<>();
  private final double faultRate;
  private int serial;

  RowMaker(Random random, Shape shape, boolean childrenMayLead) {
    this.random = random;
    this.shape = shape;
    this.childrenMayLead = childrenMayLead;
    this.faultRate = List.of(0.0, 0.02, 0.05, 0.12).get(random.nextInt(4));
    shape.links().forEach(table -> made.add(new ArrayList<>()));
  }

  /** One good row in each table, parents first. */
  List<Sent> stored() {
    List<Sent> rows = new ArrayList<>();
    for (int i = 0; i < shape.tables(); i++) {
      int table = shape.lookup() == Shape.NO_LOOKUP ? i : (i + shape.lookup()) % shape.tables();
      List<Integer> parents = new ArrayList<>();
      shape
          .links()
          .get(table)
          .forEach(parent -> parents.add(parent == table ? null : made.get(parent).get(0).key()));
      serial++;
      rows.add(remember(new Sent(serial, table, serial, parents, serial, Sent.Flaw.NONE)));
    }
    return rows;
  }

  List<Sent> transaction() {
    List<Sent> lookups = new ArrayList<>();
    for (int left = shape.lookup() == Shape.NO_LOOKUP ? 0 : random.nextInt(2) * random.nextInt(5);
        left > 0;
        left--) {
      lookups.add(row(shape.lookup(), null));
    }
    List<Sent> rows = new ArrayList<>();
    for (int rounds = 1 + random.nextInt(4); rounds > 0; rounds--) {
      List<Sent> round = new ArrayList<>();
      for (int roots = random.nextBoolean() ? 1 : 1 + random.nextInt(shape.tables() == 1 ? 20 : 5);
          roots > 0;
          roots--) {
        family(0, null, round);
      }
      rows.addAll(ordered(round));
    }
    int afterFirstRoots = (int) rows.stream().takeWhile(row -> row.table() == 0).count();
    rows.addAll(random.nextBoolean() ? 0 : afterFirstRoots, lookups);
    return rows;
  }

  private List<Sent> ordered(List<Sent> depthFirst) {
    // A generated key is known only once its row has been sent.
    int order = random.nextInt(shape.key() == Shape.Key.GENERATED ? 3 : childrenMayLead ? 6 : 4);
    if (order >= 2) {
      Collections.shuffle(depthFirst, random);
    }
    if (order == 1
        || order == 2
        || (order == 0 && shape.key() == Shape.Key.GENERATED && shape.tables() > 2)) {
      depthFirst.sort(Comparator.comparing(Sent::table));
    } else if (order == 3) {
      depthFirst.sort(Comparator.comparing(row -> row.table() > 0));
    }
    return depthFirst;
  }

  private void family(int table, Sent parent, List<Sent> into) {
    Sent row = row(table, parent);
    into.add(row);
    for (int child = table + 1; child < shape.tables(); child++) {
      if (child != shape.lookup() && shape.links().get(child).get(0) == table) {
        for (int left = random.nextInt(table == 0 ? 4 : 3); left > 0; left--) {
          family(child, row, into);
        }
      }
    }
  }

  private Sent row(int table, Sent owner) {
    List<Integer> parents = new ArrayList<>();
    for (int parent : shape.links().get(table)) {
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
    int key = shape.key() != Shape.Key.GENERATED && fault() ? earlier(table).key() : serial;
    int other = fault() ? earlier(table).other() : serial;
    Sent.Flaw flaw =
        fault()
            ? List.of(Sent.Flaw.NULL, Sent.Flaw.TOO_LONG, Sent.Flaw.CHECK).get(random.nextInt(3))
            : Sent.Flaw.NONE;
    return remember(new Sent(serial, table, key, parents, other, flaw));
  }

  /** Mostly a recent row, so that it is likely to be open still. */
  private Sent earlier(int table) {
    List<Sent> rows = made.get(table);
    return rows.get(
        rows.size()
            - 1
            - random.nextInt(random.nextBoolean() ? rows.size() : Math.min(3, rows.size())));
  }

  private Sent remember(Sent row) {
    made.get(row.table()).add(row);
    return row;
  }

  private boolean fault() {
    return random.nextDouble() < faultRate;
  }
}
