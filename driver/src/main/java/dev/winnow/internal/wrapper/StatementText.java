package dev.winnow.internal.wrapper;

import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.sql.Recognised;
import org.jspecify.annotations.Nullable;

/**
 * A statement's text, and what it was recognised as.
 *
 * @param form null unless it is an insert that Winnow intercepts
 * @param watch null unless it passes through only after a check
 */
record StatementText(
    String sql,
    Recognised meaning,
    @Nullable InsertForm form,
    Course course,
    @Nullable ParameterCheck watch) {
  /** How much a statement that passes through asks of Winnow. */
  enum Course {
    /** Nothing, unless it fails. */
    READ,
    /** Only to be noted as a write. */
    WRITE,
    /** A closer look each time that it runs. */
    OTHER
  }

  boolean mayRemoveRows() {
    return meaning instanceof Recognised.PassThrough other && other.mayRemoveRows();
  }
}
