package dev.winnow.internal.engine;

import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.Journal;
import java.util.function.Supplier;

/** The parts of a load that end with its transaction. */
public record Transaction(
    Hierarchies hierarchies,
    Journal journal,
    HeldRows heldRows,
    OtherWork otherWork,
    DirectRows directRows,
    Savepoints savepoints) {

  public static Transaction begin(LoadContext context) {
    OtherWork otherWork = new OtherWork();
    Hierarchies hierarchies = new Hierarchies();
    Supplier<Journal> journals = () -> new Journal(context.backend()::newCodec, context.heap());
    Journal journal = journals.get();
    HeldRows heldRows = new HeldRows(context.outcomes(), journals);
    return new Transaction(
        hierarchies,
        journal,
        heldRows,
        otherWork,
        new DirectRows(),
        new Savepoints(context, hierarchies, journal, heldRows, otherWork));
  }

  /** Deletes its temporary files. */
  public void close() {
    hierarchies.close();
    journal.close();
    heldRows.journal().close();
  }
}
