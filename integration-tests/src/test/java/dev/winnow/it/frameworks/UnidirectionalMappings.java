package dev.winnow.it.frameworks;

import dev.winnow.it.frameworks.Claim.Line;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.List;

/** Hibernate mappings in which a claim knows its lines, but a line does not know its claim. */
final class UnidirectionalMappings {
  private UnidirectionalMappings() {}

  /** Hibernate inserts the lines without their claim's key, and sets it by an update. */
  @Entity(name = "LateKey")
  @Table(name = "claims")
  static class LateKey {
    @Id int id;

    String reference;

    @OneToMany(cascade = CascadeType.PERSIST)
    @JoinColumn(name = "claim_id")
    List<Item> lines;

    static LateKey of(Claim claim) {
      LateKey entity = new LateKey();
      entity.id = claim.id();
      entity.reference = claim.reference();
      entity.lines = Item.allOf(claim);
      return entity;
    }
  }

  /** Hibernate puts the key in the lines' inserts, and sends no update. */
  @Entity(name = "EarlyKey")
  @Table(name = "claims")
  static class EarlyKey {
    @Id int id;

    String reference;

    @OneToMany(cascade = CascadeType.PERSIST)
    @JoinColumn(name = "claim_id", nullable = false, updatable = false)
    List<Item> lines;

    static EarlyKey of(Claim claim) {
      EarlyKey entity = new EarlyKey();
      entity.id = claim.id();
      entity.reference = claim.reference();
      entity.lines = Item.allOf(claim);
      return entity;
    }
  }

  @Entity(name = "Item")
  @Table(name = "claim_lines")
  static class Item {
    @Id int id;

    String label;

    @Column(name = "product_id")
    int productId;

    int amount;

    static List<Item> allOf(Claim claim) {
      List<Item> items = new ArrayList<>();
      for (Line line : claim.lines()) {
        Item item = new Item();
        item.id = line.id();
        item.label = line.label();
        item.productId = line.productId();
        item.amount = line.amount();
        items.add(item);
      }
      return items;
    }
  }
}
