package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Enforces the links and keys that the database does not. It looks after the rows are written, so
 * that it sees them as they were stored, and sees repeats among them.
 */
public record UnenforcedConstraints(KeyQuery keys) {

  public static boolean needed(Table table) {
    for (Link link : table.links()) {
      if (link.unenforced()) {
        return true;
      }
    }
    for (UniqueKey key : table.uniqueKeys()) {
      if (key.checked() == UniqueKey.Checked.BY_WINNOW) {
        return true;
      }
    }
    return false;
  }

  /** What is wrong with any of these rows of one table; empty if all is well. */
  List<Fault> faults(List<TableRow> rows) throws DatabaseError {
    List<Fault> faults = new ArrayList<>();
    Table table = rows.get(0).table();
    List<TableRow> written = rows.stream().filter(row -> !row.strict()).toList();
    for (UniqueKey unique : table.uniqueKeys()) {
      if (unique.checked() == UniqueKey.Checked.BY_WINNOW) {
        List<SoughtKey> sought = SoughtKey.all(written, row -> SoughtKey.own(row, unique.space()));
        keys.find(unique.space(), sought)
            .forEach(
                (key, stored) -> {
                  if (stored.size() > 1) {
                    faults.add(Fault.duplicate(unique, key));
                  }
                });
      }
    }
    for (Link link : table.links()) {
      if (link.unenforced()) {
        List<SoughtKey> sought =
            SoughtKey.all(
                written,
                row ->
                    row.defers(link) || row.parentFound(link) ? null : SoughtKey.parent(row, link));
        Map<Object, List<Object>> found = keys.find(link.parent(), sought);
        sought.stream()
            .filter(parent -> !found.containsKey(parent.key()))
            .forEach(parent -> faults.add(Fault.missingParent(link, parent.key())));
      }
    }
    return faults;
  }
}
