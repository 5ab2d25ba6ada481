package dev.winnow.cli.rejects.sheets;

import dev.winnow.cli.command.Terminal;
import java.util.regex.Pattern;

/** Spells text so that a spreadsheet neither runs nor converts it. */
public final class SheetText {
  // A cell holds 32,767.
  private static final int MAX_CHARACTERS = 32_000;
  private static final Pattern STARTS_AS_A_WORD = Pattern.compile("[\\p{L}\\[{]");

  /** Truth values, and a word before a number: MARCH1, Dez 25, EUR 5. */
  private static final Pattern CONVERTED_WORDS =
      Pattern.compile("(?i)(?:true|false|\\p{L}{1,10}[\\s./,-]*+\\d[\\d\\s./,:-]*+(?:[ap]m)?)\\s*");

  private static final Pattern NOT_IN_XML =
      Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\p{Cs}\\ufffe\\uffff]");

  private SheetText() {}

  /** Text gets an apostrophe before it, unless it can only be taken for words. */
  public static String forCsv(String text) {
    boolean words =
        STARTS_AS_A_WORD.matcher(text).lookingAt() && !CONVERTED_WORDS.matcher(text).matches();
    return (words || text.isEmpty() ? "" : "'") + Terminal.shortened(text, MAX_CHARACTERS);
  }

  /** As much of a text as a cell can hold, with its line ends as a spreadsheet saves them. */
  static String shown(String text) {
    String plain =
        ordinary(text)
            ? text
            : NOT_IN_XML.matcher(text).replaceAll("\ufffd").replaceAll("\r\n?", "\n");
    return Terminal.shortened(plain, MAX_CHARACTERS - "...".length());
  }

  /** Whether a cell can hold only its start. */
  static boolean isCut(String text) {
    return text.length() > MAX_CHARACTERS - "...".length();
  }

  private static boolean ordinary(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) >= Character.MIN_SURROGATE) {
        return false;
      }
    }
    return true;
  }
}
