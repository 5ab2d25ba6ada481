package dev.winnow.it.model.program;

import java.util.EnumSet;
import java.util.Set;

/** What the contract says of one step. If neither set holds a ground, the step must succeed. */
final class Forecast {
  /** The step must fail if there is any. */
  final Set<Refusal> must = EnumSet.noneOf(Refusal.class);

  /** The grounds that its failure may give, those above included. */
  final Set<Refusal> may = EnumSet.noneOf(Refusal.class);

  /** The count of rows that it reports; -1 if that is not judged. */
  int count = -1;

  void must(Refusal refusal, boolean applies) {
    may(refusal, applies);
    if (applies) {
      must.add(refusal);
    }
  }

  void may(Refusal refusal, boolean applies) {
    if (applies) {
      may.add(refusal);
    }
  }
}
