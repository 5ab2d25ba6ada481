package dev.winnow.cli.convert;

/** A last step for a converted value, where one database would store another without a word. */
@FunctionalInterface
public interface ValueRule {
  ValueRule NONE = value -> value;

  /** Gives the value to send. */
  Object apply(Object value) throws UnconvertibleValue;

  default ValueRule then(ValueRule next) {
    return value -> next.apply(apply(value));
  }
}
