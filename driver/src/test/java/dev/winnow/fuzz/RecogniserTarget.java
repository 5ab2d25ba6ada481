package dev.winnow.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Selection;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.sql.Vendor;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Any text is recognised without failing, and an insert's slices are inserts of the same rows. */
public final class RecogniserTarget {
  private static final List<Syntax> SYNTAXES =
      Arrays.stream(Vendor.values()).map(Vendor::syntax).toList();

  private RecogniserTarget() {}

  /** The first byte picks the vendor, and the rest is the text. */
  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length == 0) {
      return;
    }
    Syntax syntax = SYNTAXES.get(Math.floorMod(input[0], SYNTAXES.size()));
    String sql = new String(input, 1, input.length - 1, StandardCharsets.UTF_8);
    if (Recogniser.recognise(sql, syntax, false) instanceof InsertText plain) {
      assertThat(plain.parameterCount()).isZero();
    }
    if (Recogniser.recognise(sql, syntax, true) instanceof InsertText insert) {
      Selection selection = insert.selection();
      assertThat(selection == null ? insert.sqlFor(insert.tuples()) : insert.sql()).isEqualTo(sql);
      if (selection != null) {
        checkSelection(insert, selection, syntax);
      }
      for (Tuple row : insert.tuples()) {
        checkSlice(insert, row, syntax);
        checkParameters(insert, row, syntax);
      }
    }
  }

  /** The tuples are the same rows, and take only parameters that the query has. */
  private static void checkSelection(InsertText insert, Selection selection, Syntax syntax) {
    InsertText spelled = reread(insert.sqlFor(insert.tuples()), syntax);
    assertThat(spelled.selection()).isNull();
    assertThat(spelled.tuples()).hasSameSizeAs(insert.tuples());
    assertThat(spelled.parameterCount())
        .isEqualTo(selection.slots().size() + insert.tailParameterCount());
    Set<Integer> taken = new HashSet<>();
    for (Selection.Slot slot : selection.slots()) {
      switch (slot.source()) {
        case PARAMETER -> taken.add(slot.index());
        case ELEMENT -> taken.add(selection.arrays().get(slot.index()).parameter());
        case ORDINAL -> assertThat(insert.bindsArrays()).isTrue();
      }
    }
    assertThat(taken)
        .isEqualTo(
            IntStream.range(0, selection.parameterCount()).boxed().collect(Collectors.toSet()));
  }

  private static void checkSlice(InsertText insert, Tuple row, Syntax syntax) {
    InsertText slice = reread(insert.sqlFor(List.of(row)), syntax);
    assertThat(slice.tuples().stream().map(Tuple::text).toList()).isEqualTo(List.of(row.text()));
    assertThat(slice.table()).isEqualTo(insert.table());
    assertThat(slice.columns()).isEqualTo(insert.columns());
    assertThat(slice.upsert()).isEqualTo(insert.upsert());
    assertThat(slice.returning()).isEqualTo(insert.returning());
    assertThat(slice.parameterCount())
        .isEqualTo(row.parameterCount() + insert.tailParameterCount());
  }

  private static void checkParameters(InsertText insert, Tuple row, Syntax syntax) {
    int width = row.values().size();
    Set<Integer> all = IntStream.range(0, width).boxed().collect(Collectors.toSet());
    List<String> implied = all.stream().map(i -> "c" + i).toList();
    // Longer than any input, so that no column has this name already.
    List<String> added = List.of("k".repeat(FuzzTest.LONGEST_INPUT));
    InsertText bound = reread(insert.sqlWithParameters(row, all, added, implied, true), syntax);
    assertThat(bound.columns()).hasSize(width + 1);
    assertThat(bound.parameterCount()).isEqualTo(width + 1 + insert.tailParameterCount());
  }

  private static InsertText reread(String sql, Syntax syntax) {
    if (Recogniser.recognise(sql, syntax, true) instanceof InsertText insert) {
      return insert;
    }
    throw new AssertionError("A slice is no insert: " + sql);
  }
}
