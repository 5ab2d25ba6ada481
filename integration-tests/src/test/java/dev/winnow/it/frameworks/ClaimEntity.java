package dev.winnow.it.frameworks;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.List;

/** A claim with an assigned id. The files under {@code frameworks/hibernate} map it otherwise. */
@Entity
@Table(name = "claims")
class ClaimEntity {
  @Id Integer id;

  String reference;

  @OneToMany(mappedBy = "claim", cascade = CascadeType.PERSIST)
  List<LineEntity> lines = new ArrayList<>();

  static ClaimEntity of(Claim claim, boolean assignIds) {
    ClaimEntity entity = new ClaimEntity();
    entity.id = assignIds ? claim.id() : null;
    entity.reference = claim.reference();
    claim.lines().forEach(line -> entity.lines.add(LineEntity.of(line, entity, assignIds)));
    return entity;
  }
}
