package dev.winnow.it.frameworks;

import java.util.List;
import java.util.stream.Stream;

/** The input that every framework loads, and what must become of it. */
final class DirtyClaims {
  /** The count is 1 after A, 4 after its repeat, 5 after B and 6 after C. */
  static final List<Claim> ALL =
      List.of(
          Claim.of(1, "A", "a1").withUnknownProduct("a2").withLine("a3"),
          Claim.of(2, "A", "r1", "r2"),
          Claim.of(3, "B", "b1").withNegativeAmount("b2"),
          Claim.of(4, "C", "c1").withUnknownProduct("c2"),
          Claim.of(5, "D", "d1"));

  static final List<String> GOOD_ROWS = List.of("A a1", "A a3", "B b1", "C c1", "D d1");

  static final List<String> BAD_ROWS =
      List.of(
          "ORPHAN a2",
          "DUPLICATE_PARENT A",
          "PARENT_REJECTED r1",
          "PARENT_REJECTED r2",
          "INVALID b2",
          "ORPHAN c2");

  /** The limit that makes C the cut. */
  static final String LIMIT = "stopOnErrors=5";

  static final List<String> GOOD_ROWS_BEFORE_THE_CUT = List.of("A a1", "A a3", "B b1");

  static final List<String> BAD_ROWS_AND_THE_CUT =
      Stream.concat(BAD_ROWS.stream(), Stream.of("ROLLED_BACK C", "ROLLED_BACK c1")).toList();

  private DirtyClaims() {}
}
