package dev.winnow.internal.backend;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of Winnow's own, built so that no value ever becomes part of its text. */
public final class Sql {
  /** A piece of the statement. */
  public sealed interface Part {}

  /** Text that Winnow wrote. */
  public record Text(String sql) implements Part {}

  /** A value that is sent as a parameter. */
  public record Parameter(@Nullable Object value) implements Part {}

  /** One of a row's values, sent just as the application sent it. */
  public record Cell(Row row, int position) implements Part {}

  private final List<Part> parts = new ArrayList<>();

  public static Sql of(String text) {
    return new Sql().text(text);
  }

  public Sql text(String text) {
    return add(new Text(text));
  }

  public Sql parameter(@Nullable Object value) {
    return add(new Parameter(value));
  }

  /** Adds parameters in brackets, at least one. */
  public Sql list(List<?> values) {
    for (int i = 0; i < values.size(); i++) {
      text(i == 0 ? "(" : ", ").parameter(values.get(i));
    }
    return text(")");
  }

  public Sql add(Part part) {
    parts.add(part);
    return this;
  }

  public Sql add(Sql more) {
    parts.addAll(more.parts);
    return this;
  }

  public List<Part> parts() {
    return parts;
  }

  /** A length for a list of at least so many items. Few lengths mean few statements to prepare. */
  public static int paddedSize(int items) {
    int step = Math.max(1, Integer.highestOneBit(items) / 2);
    return Math.min((items + step - 1) / step * step, Math.max(items, 1_000));
  }

  /** Cuts a list into pieces that one statement can take. */
  public static <T> List<List<T>> slices(List<T> items, int most) {
    List<List<T>> slices = new ArrayList<>();
    for (int from = 0; from < items.size(); from += most) {
      slices.add(items.subList(from, Math.min(items.size(), from + most)));
    }
    return slices;
  }
}
