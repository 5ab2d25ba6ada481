package dev.winnow.engines;

import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** Orders with three lines each. The database refuses the bad ones, for three reasons. */
record Feed(List<Order> orders, List<Line> lines) {
  record Order(long id, String customer, int total, boolean good) {}

  /** A line of a bad order is not good either. */
  record Line(long id, long orderId, int quantity, boolean good) {}

  /** One order and one line in a hundred are bad. */
  static Feed dirty() {
    return of(2_000, order -> order % 100 == 7, line -> line % 100 == 13);
  }

  /** From order 1,000 on, every other order is bad. No batch is all bad, and there are no lines. */
  static Feed turningBad() {
    Feed feed = of(10_000, order -> order >= 1_000 && order / 2 % 2 == 0, line -> false);
    return new Feed(feed.orders, List.of());
  }

  private static Feed of(int orders, LongPredicate badOrder, LongPredicate badLine) {
    return new Feed(
        LongStream.range(0, orders).mapToObj(id -> order(id, !badOrder.test(id))).toList(),
        LongStream.range(0, 3L * orders)
            .mapToObj(
                id ->
                    new Line(
                        id,
                        id / 3,
                        badLine.test(id) ? 0 : 1 + (int) (id % 9),
                        !badLine.test(id) && !badOrder.test(id / 3)))
            .toList());
  }

  private static Order order(long id, boolean good) {
    if (good) {
      return new Order(id, "customer " + id, (int) id + 1, true);
    }
    return switch ((int) (id % 3)) {
      case 0 -> new Order(id, null, 1, false);
      case 1 -> new Order(id, "a name that is too long for its column", 1, false);
      default -> new Order(id, "customer " + id, -1, false);
    };
  }
}
