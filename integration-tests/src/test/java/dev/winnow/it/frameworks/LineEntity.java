package dev.winnow.it.frameworks;

import dev.winnow.it.frameworks.Claim.Line;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;

/** A line that holds the key of its claim, so that its insert carries that key. */
@Entity
@Table(name = "claim_lines")
class LineEntity {
  @Id Integer id;

  @ManyToOne
  @JoinColumn(name = "claim_id")
  ClaimEntity claim;

  String label;

  @Column(name = "product_id")
  int productId;

  int amount;

  static LineEntity of(Line line, ClaimEntity claim, boolean assignId) {
    LineEntity entity = new LineEntity();
    entity.id = assignId ? line.id() : null;
    entity.claim = claim;
    entity.label = line.label();
    entity.productId = line.productId();
    entity.amount = line.amount();
    return entity;
  }
}
