package dev.winnow.it.frameworks;

import java.util.ArrayList;
import java.util.List;

/** A claim of the input. A load that lets the database generate keys leaves the ids unused. */
record Claim(int id, String reference, List<Line> lines) {
  record Line(int id, int claimId, String label, int productId, int amount) {}

  /** A claim whose lines, named by their labels, are all good. */
  static Claim of(int id, String reference, String... labels) {
    Claim claim = new Claim(id, reference, List.of());
    for (String label : labels) {
      claim = claim.withLine(label);
    }
    return claim;
  }

  Claim withLine(String label) {
    return with(label, 1, 10);
  }

  Claim withUnknownProduct(String label) {
    return with(label, 999, 10);
  }

  Claim withNegativeAmount(String label) {
    return with(label, 1, -10);
  }

  static List<Line> linesOf(List<Claim> claims) {
    return claims.stream().flatMap(claim -> claim.lines().stream()).toList();
  }

  private Claim with(String label, int productId, int amount) {
    List<Line> longer = new ArrayList<>(lines);
    longer.add(new Line(id * 100 + lines.size() + 1, id, label, productId, amount));
    return new Claim(id, reference, List.copyOf(longer));
  }
}
