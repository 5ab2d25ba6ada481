package dev.winnow.cli.plan.definition;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a {@code when} compares its case's value. Two numbers compare as numbers, and all else as
 * text.
 */
enum Comparison {
  IS("is", order -> order == 0),
  IS_NOT("isNot", order -> order != 0),
  BELOW("below", order -> order < 0),
  ABOVE("above", order -> order > 0),
  AT_MOST("atMost", order -> order <= 0),
  AT_LEAST("atLeast", order -> order >= 0);

  static final List<String> KEYS = Stream.of(values()).map(each -> each.key).toList();
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?\\d{1,100}(\\.\\d{1,100})?([eE][-+]?\\d{1,3})?");

  private final String key;

  @SuppressWarnings("ImmutableEnumChecker") // They hold no state.
  private final IntPredicate holds;

  Comparison(String key, IntPredicate holds) {
    this.key = key;
    this.holds = holds;
  }

  /** Whether the value meets a branch's condition. It is any of a list, or is none of it. */
  static boolean meets(String value, YamlValue branch) {
    YamlValue condition = branch.oneOf(KEYS);
    Comparison comparison = values()[KEYS.indexOf(condition.name())];
    // It may be a NULL, which is neither above nor below anything.
    if (value.isEmpty() && comparison != IS && comparison != IS_NOT) {
      condition.value();
      return false;
    }
    boolean lists = condition.isList() && (comparison == IS || comparison == IS_NOT);
    List<Boolean> results =
        (lists ? condition.items("a value") : List.of(condition))
            .stream().map(other -> comparison.holds.test(compare(value, other.value()))).toList();
    return comparison == IS_NOT ? !results.contains(false) : results.contains(true);
  }

  private static int compare(String one, String other) {
    return NUMBER.matcher(one).matches() && NUMBER.matcher(other).matches()
        ? new BigDecimal(one).compareTo(new BigDecimal(other))
        : one.compareTo(other);
  }
}
