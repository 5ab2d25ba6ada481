package dev.winnow.it.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A generated schema. Table 0 is the root; the last may be a lookup.
 *
 * @param links for each table, the tables that it points to, in the order of its columns
 * @param declared whether the database has no keys, and the links are given as an option
 * @param unique whether each table has a second unique key
 */
record GeneratedSchema(
    List<List<Integer>> links, int lookup, Key key, boolean declared, boolean unique) {
  static final int NO_LOOKUP = -1;

  enum Key {
    NUMBER,
    TEXT,
    COMPOSITE,
    GENERATED
  }

  static GeneratedSchema generate(Random random) {
    Key key = Key.values()[random.nextInt(Key.values().length)];
    int linkedTables = 1 + random.nextInt(4);
    int lookup = linkedTables > 1 && random.nextBoolean() ? linkedTables : NO_LOOKUP;
    List<List<Integer>> links = new ArrayList<>();
    for (int table = 0; table < linkedTables; table++) {
      List<Integer> own = new ArrayList<>();
      if (table > 0) {
        own.add(random.nextInt(table));
      }
      if (table > 0 && lookup != NO_LOOKUP && (table == 1 || random.nextBoolean())) {
        own.add(lookup);
      }
      // A second parent in the hierarchy, or the table itself.
      int other = random.nextInt(table + 1);
      if (random.nextInt(4) == 0 && (other < table || key != Key.GENERATED)) {
        own.add(other);
      }
      links.add(own);
    }
    if (lookup != NO_LOOKUP) {
      links.add(List.of());
    }
    boolean declared = linkedTables > 1 && key != Key.GENERATED && random.nextInt(4) == 0;
    return new GeneratedSchema(links, lookup, key, declared, !declared && random.nextBoolean());
  }

  int tables() {
    return links.size();
  }

  boolean pointedTo(int table) {
    return links.stream().anyMatch(own -> own.contains(table));
  }

  boolean selfLinked() {
    return IntStream.range(0, tables()).anyMatch(table -> links.get(table).contains(table));
  }
}
