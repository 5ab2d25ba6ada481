package dev.winnow.it.bench;

import dev.winnow.it.support.Cases;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Rows for one table.
 *
 * @param good how many of them a load must store
 */
record Rows(String sql, List<Object[]> values, int good) {
  static final int LINES = 40_000;
  static final int LINES_PER_CLAIM = LINES / Schema.CLAIMS;
  static final int STORED_QUANTITY = 1_000;

  int bad() {
    return values.size() - good;
  }

  /** The first of clean rows. */
  Rows first(int count) {
    return new Rows(sql, values.subList(0, count), count);
  }

  static Rows claims(Schema schema) {
    List<Object[]> values =
        IntStream.range(0, Schema.CLAIMS)
            .mapToObj(claim -> Cases.row(schema.key(claim), "claim " + claim))
            .toList();
    return new Rows(Cases.insertInto("claims", 2), values, values.size());
  }

  /**
   * Lines of which about this share are bad: duplicate, orphan, NULL, too long and CHECK in turn.
   */
  static Rows lines(Schema schema, double badShare) {
    Random random = new Random(1);
    List<Object[]> values = new ArrayList<>();
    List<Object> goodKeys = new ArrayList<>();
    for (int line = 0; line < LINES; line++) {
      Object[] row =
          line(
              schema,
              schema == Schema.LARGE ? 50 * line + 1 : line,
              schema.randomKeys() ? random.nextInt(Schema.CLAIMS) : line / LINES_PER_CLAIM,
              1 + random.nextInt(500));
      if (line == 0 || random.nextDouble() >= badShare) {
        goodKeys.add(row[0]);
      } else if (schema == Schema.TRIGGER) {
        row[2] = Schema.REFUSED_QUANTITY;
      } else {
        switch ((line - goodKeys.size()) % 5) {
          case 0 -> row[0] = goodKeys.get(random.nextInt(goodKeys.size()));
          case 1 -> row[1] = schema.key(Schema.CLAIMS + line);
          case 2 -> row[3] = null;
          case 3 -> row[3] = "a note that is far too long";
          default -> row[2] = -random.nextInt(500);
        }
      }
      values.add(row);
    }
    return new Rows(Cases.insertInto("claim_lines", values.get(0).length), values, goodKeys.size());
  }

  /** The same rows, of which one in so many repeats the key before it. */
  Rows withRepeats(int every) {
    List<Object[]> repeating =
        IntStream.range(0, values.size())
            .mapToObj(i -> values.get(i % every == every - 1 ? i - 1 : i))
            .toList();
    return new Rows(sql, repeating, good - values.size() / every);
  }

  static Rows storedLines(int from, int to) {
    List<Object[]> values =
        IntStream.range(from, to)
            .mapToObj(line -> line(Schema.LARGE, 2 * line, line % Schema.CLAIMS, STORED_QUANTITY))
            .toList();
    return new Rows(Cases.insertInto("claim_lines", 5), values, values.size());
  }

  private static Object[] line(Schema schema, int id, int claim, int quantity) {
    Object[] row =
        Arrays.copyOf(
            Cases.row(
                schema.key(id),
                schema.key(claim),
                quantity,
                "note " + id,
                BigDecimal.valueOf(id % 100_000, 2)),
            5 + schema.extraColumns());
    for (int i = 0; i < schema.extraColumns(); i++) {
      row[5 + i] = i % 2 == 0 ? (Object) (id + i) : "text " + (id + i);
    }
    return row;
  }
}
