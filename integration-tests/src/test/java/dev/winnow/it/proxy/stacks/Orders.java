package dev.winnow.it.proxy.stacks;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.RejectKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The input of an import: orders of three lines. An order is known by its customer, and a line by
 * its label.
 */
record Orders(List<Order> list) {
  /** Each is in one row of every hundred orders, so the four together spoil 1% of the rows. */
  enum Fault {
    LONG_CUSTOMER,
    REPEATED_CODE,
    NEGATIVE_QUANTITY,
    UNKNOWN_PRODUCT
  }

  record Order(
      String code, String customer, List<Line> lines, @JsonIgnore @Nullable RejectKind fault) {}

  record Line(
      String label,
      @JsonProperty("product_id") int product,
      int quantity,
      @JsonIgnore @Nullable RejectKind fault) {}

  static Orders clean(int count) {
    return with(count, Set.of());
  }

  static Orders without(int count, Fault fault) {
    return with(count, EnumSet.complementOf(EnumSet.of(fault)));
  }

  static Orders dirty(int count) {
    return with(count, EnumSet.allOf(Fault.class));
  }

  /**
   * The first row of all and the last are among the bad ones, since clients count keys from the
   * ends.
   */
  static Orders with(int count, Set<Fault> faults) {
    List<Order> orders = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      boolean tooLong = i % 100 == 0 && faults.contains(Fault.LONG_CUSTOMER);
      boolean repeat = i % 100 == 5 && faults.contains(Fault.REPEATED_CODE);
      String customer = "customer " + i + (tooLong ? " and all the family" : "");
      List<Line> lines = new ArrayList<>();
      for (int n = 1; n <= 3; n++) {
        String label = customer + "/" + n;
        if (n == 1 && i % 100 == 7 && faults.contains(Fault.NEGATIVE_QUANTITY)) {
          lines.add(new Line(label, n, -1, RejectKind.INVALID));
        } else if (n == 3 && (count - i) % 100 == 1 && faults.contains(Fault.UNKNOWN_PRODUCT)) {
          lines.add(new Line(label, 999, n, RejectKind.ORPHAN));
        } else {
          lines.add(new Line(label, n, n, null));
        }
      }
      RejectKind fault = tooLong ? RejectKind.INVALID : repeat ? RejectKind.DUPLICATE_PARENT : null;
      orders.add(new Order("o" + (repeat ? i - 3 : i), customer, lines, fault));
    }
    return new Orders(orders);
  }

  List<Order> good() {
    return list.stream().filter(order -> order.fault() == null).toList();
  }

  /** The lines that must be stored, each as {@code customer|label}. */
  List<String> goodLines() {
    return good().stream()
        .flatMap(
            order ->
                order.lines().stream()
                    .filter(line -> line.fault() == null)
                    .map(line -> order.customer() + "|" + line.label()))
        .toList();
  }

  /** The rows that must be rejected, each as its kind and its customer or label. */
  List<String> rejects(RejectKind lineOfBadOrder) {
    List<String> rejects = new ArrayList<>();
    for (Order order : list) {
      if (order.fault() != null) {
        rejects.add(order.fault() + " " + order.customer());
      }
      for (Line line : order.lines()) {
        RejectKind kind = order.fault() != null ? lineOfBadOrder : line.fault();
        if (kind != null) {
          rejects.add(kind + " " + line.label());
        }
      }
    }
    return rejects;
  }
}
