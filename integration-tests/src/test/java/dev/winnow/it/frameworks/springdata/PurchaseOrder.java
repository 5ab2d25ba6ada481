package dev.winnow.it.frameworks.springdata;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.List;

/** An order with an identity key. {@code sequence-ids.xml} gives it one from a sequence. */
@Entity
@Table(name = "orders")
class PurchaseOrder {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  Long id;

  @Column(nullable = false, unique = true, length = 20)
  String reference;

  @Column(length = 10)
  String status;

  @Version int version;

  @OneToMany(mappedBy = "order", cascade = CascadeType.ALL, orphanRemoval = true)
  List<OrderLine> lines = new ArrayList<>();

  /** Each line's label is its order's reference and its own number. */
  static PurchaseOrder of(String reference, String status, int... quantities) {
    PurchaseOrder order = new PurchaseOrder();
    order.reference = reference;
    order.status = status;
    for (int quantity : quantities) {
      OrderLine line = new OrderLine();
      line.order = order;
      line.label = reference + "/" + order.lines.size();
      line.quantity = quantity;
      order.lines.add(line);
    }
    return order;
  }
}
