package dev.winnow.internal.options;

import java.sql.SQLException;

/** Fails a connection. A message never quotes the URL or a value: either may hold a password. */
final class OptionError {
  private static final String SQL_STATE = "WN002";

  private OptionError() {}

  static SQLException because(String message) {
    return new SQLException(message, SQL_STATE);
  }

  static SQLException of(Option option, String complaint) {
    return because("Winnow's option " + option.spelling() + " " + complaint + ".");
  }
}
