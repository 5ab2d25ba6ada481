package dev.winnow.cli.convert;

/** A last step for a converted value, where one database would store another without a word. */
@FunctionalInterface
public interface Rule {
  Rule NONE = value -> value;

  /** Gives the value to send. */
  Object apply(Object value) throws Unconvertible;
}
