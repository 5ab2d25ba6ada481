package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.List;

/** Joins slices of a query into the tuples of a VALUES list, and notes what each {@code ?} is. */
final class TupleWriter {

  private final Tokens tokens;
  private final StringBuilder text = new StringBuilder();
  private final List<Selection.Slot> slots = new ArrayList<>();
  // For each token, how many parameters come before it.
  private final int[] parametersBefore;

  TupleWriter(Tokens tokens) {
    this.tokens = tokens;
    this.parametersBefore = new int[tokens.size() + 1];
    for (int i = 0; i < tokens.size(); i++) {
      parametersBefore[i + 1] =
          parametersBefore[i] + (tokens.kind(i) == TokenKind.PARAMETER ? 1 : 0);
    }
  }

  int parametersBefore(int token) {
    return parametersBefore[token];
  }

  TupleWriter text(String more) {
    text.append(more);
    return this;
  }

  TupleWriter copy(Span slice) {
    for (int i = parametersBefore[slice.from()]; i < parametersBefore[slice.to()]; i++) {
      slots.add(new Selection.Slot(Selection.Source.PARAMETER, i));
    }
    if (slice.to() > slice.from()) {
      text.append(tokens.sql(), tokens.start(slice.from()), tokens.end(slice.to() - 1));
    }
    return this;
  }

  void parameter(Selection.Slot slot) {
    slots.add(slot);
    text.append('?');
  }

  int length() {
    return text.length();
  }

  String tuples() {
    return text.toString();
  }

  List<Selection.Slot> slots() {
    return List.copyOf(slots);
  }
}
