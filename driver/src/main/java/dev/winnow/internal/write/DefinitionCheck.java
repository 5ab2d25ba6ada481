package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.schema.Table;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the screen knows every rule of a table. It is asked anew in each transaction, since
 * another session may have changed the table.
 */
final class DefinitionCheck {
  private final Probes probes;
  private final Table table;
  private final boolean covered;
  private @Nullable Boolean unchanged;

  DefinitionCheck(Probes probes, Table table, int evaluableChecks) {
    this.probes = probes;
    this.table = table;
    this.covered =
        ScreenCoverage.ofTable(table, evaluableChecks)
            && !table.deferred()
            && table.has(TableTrait.TRANSPARENT);
  }

  /** The session or its transaction may have changed. */
  void invalidate() {
    unchanged = null;
  }

  /** False if {@link #holds} is sure to be. */
  boolean mayHold() {
    return covered && !Boolean.FALSE.equals(unchanged);
  }

  /** What the next query should compare for {@link #holds}; null if there is no need. */
  TableInsertTraits.@Nullable Stamp stampToCompare() {
    return covered && unchanged == null ? table.insertTraits().stamp() : null;
  }

  /** Takes whether that stamp was found the same, or null to look for itself. */
  boolean holds(@Nullable Boolean sameStamp) throws DatabaseError {
    if (covered && unchanged == null) {
      // A stamp also changes for what does no harm.
      unchanged = confirmed(sameStamp) || sameDefinition();
    }
    return mayHold();
  }

  private boolean confirmed(@Nullable Boolean sameStamp) throws DatabaseError {
    TableInsertTraits.Stamp read = table.insertTraits().stamp();
    if (read == null) {
      return false;
    }
    boolean same =
        sameStamp != null
            ? sameStamp
            : read.value()
                .equals(probes.backend().query("SELECT " + read.expression()).get(0).get(0));
    return same
        && probes.dialect().confirmsStamp(probes.backend(), table.id(), table.insertTraits());
  }

  private boolean sameDefinition() throws DatabaseError {
    TableInsertTraits now = probes.dialect().insertTraits(probes.backend(), table.facts());
    return now.has(TableTrait.TRANSPARENT)
        && now.definition().equals(table.insertTraits().definition());
  }
}
