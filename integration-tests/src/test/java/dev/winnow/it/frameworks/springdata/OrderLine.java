package dev.winnow.it.frameworks.springdata;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;

/** A line. Its order may be NULL, so that a line which lost its order's key is stored and seen. */
@Entity
@Table(name = "order_lines")
class OrderLine {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  Long id;

  @ManyToOne
  @JoinColumn(name = "order_id")
  PurchaseOrder order;

  String label;

  @Column(columnDefinition = "integer check (quantity > 0)")
  int quantity;
}
