package dev.winnow.cli.rejects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Spells values so that a spreadsheet neither runs nor converts them. */
final class SpreadsheetText {
  // A spreadsheet keeps 15 digits of a number, and 32,767 characters of a cell.
  private static final int MAX_DIGITS = 15;
  private static final int MAX_CHARACTERS = 32_000;
  private static final Pattern STARTS_AS_A_WORD = Pattern.compile("[\\p{L}\\[{]");

  /** Truth values, and a word before a number: MARCH1, Dez 25, EUR 5. */
  private static final Pattern CONVERTED_WORDS =
      Pattern.compile("(?i)(?:true|false|\\p{L}{1,10}[\\s./,-]*+\\d[\\d\\s./,:-]*+(?:[ap]m)?)\\s*");

  private SpreadsheetText() {}

  /** NULL is an empty cell, and so is a value that the row lacks. */
  static String of(JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return "";
    }
    if (value.isBoolean()) {
      return value.asText();
    }
    if (value.isNumber()) {
      BigDecimal number = value.decimalValue();
      if (number.precision() <= MAX_DIGITS && number.scale() >= 0 && number.scale() <= MAX_DIGITS) {
        return number.toPlainString();
      }
    }
    String text = Json.spell(value);
    return text.isEmpty() ? "'" : of(text);
  }

  /** Text gets an apostrophe before it, unless it can only be taken for words. */
  static String of(String text) {
    boolean words =
        STARTS_AS_A_WORD.matcher(text).lookingAt() && !CONVERTED_WORDS.matcher(text).matches();
    return (words || text.isEmpty() ? "" : "'") + Terminal.shortened(text, MAX_CHARACTERS);
  }
}
