package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's text for an array of one dimension, such as {@code {1,"a b",NULL}}. */
public final class ArrayText {

  private final String text;
  private final String forbidden;
  private int at;

  private ArrayText(String text, boolean commaParts) {
    this.text = text;
    this.forbidden = commaParts ? "{\"\\" : "{\"\\;:";
  }

  /**
   * The text of each element; null unless every server would find just these.
   *
   * @param commaParts whether the type's delimiter is known to be a comma, as that of box is not
   */
  public static @Nullable List<@Nullable String> elements(String text, boolean commaParts) {
    try {
      return new ArrayText(text, commaParts).read();
    } catch (NotUnderstood other) {
      return null;
    }
  }

  private List<@Nullable String> read() {
    List<@Nullable String> elements = new ArrayList<>();
    NotUnderstood.require(take('{'));
    if (!take('}')) {
      do {
        elements.add(take('"') ? quoted() : bare());
      } while (take(','));
      NotUnderstood.require(take('}'));
    }
    skipSpace();
    NotUnderstood.require(at == text.length());
    return elements;
  }

  private String quoted() {
    StringBuilder value = new StringBuilder();
    for (char unit = next(); unit != '"'; unit = next()) {
      value.append(unit == '\\' ? next() : unit);
    }
    return value.toString();
  }

  private @Nullable String bare() {
    int from = at;
    int to = at;
    for (char unit = next(); unit != ',' && unit != '}'; unit = next()) {
      NotUnderstood.require(forbidden.indexOf(unit) < 0);
      to = isSpace(unit) ? to : at;
    }
    at--;
    NotUnderstood.require(to > from);
    String value = text.substring(from, to);
    return value.equalsIgnoreCase("NULL") ? null : value;
  }

  private char next() {
    NotUnderstood.require(at < text.length());
    return text.charAt(at++);
  }

  private boolean take(char symbol) {
    skipSpace();
    boolean found = at < text.length() && text.charAt(at) == symbol;
    at += found ? 1 : 0;
    return found;
  }

  private void skipSpace() {
    while (at < text.length() && isSpace(text.charAt(at))) {
      at++;
    }
  }

  private static boolean isSpace(char unit) {
    return unit == ' ' || (unit >= '\t' && unit <= '\r');
  }
}
