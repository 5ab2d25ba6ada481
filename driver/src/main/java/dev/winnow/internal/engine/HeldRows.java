package dev.winnow.internal.engine;

import dev.winnow.internal.hierarchy.Journal;
import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.schema.TableRow;
import java.util.function.Supplier;

/** The orphans that wait for their parents until the commit. */
public final class HeldRows {
  private final Supplier<Journal> journals;
  private Journal journal;

  HeldRows(Supplier<Journal> journals) {
    this.journals = journals;
    this.journal = journals.get();
  }

  Journal journal() {
    return journal;
  }

  void add(TableRow row) {
    journal.append(new JournalEntry(row, 0, () -> "", false, null));
  }

  /** Gives all the rows, for the caller to close, and makes room for those that are held again. */
  Journal takeAll() {
    Journal taken = journal;
    journal = journals.get();
    return taken;
  }
}
