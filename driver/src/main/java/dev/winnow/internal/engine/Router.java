package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.InsertShape;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.Hierarchy;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.limit.Cut;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.write.Fault;
import dev.winnow.internal.write.IdenticalRows;
import dev.winnow.internal.write.Offer;
import dev.winnow.internal.write.Refusal;
import dev.winnow.internal.write.ValueChecks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides, without changing anything, where the next rows go and which of them may be written. */
final class Router {
  private final LoadContext context;
  private final Transaction transaction;
  private final Hierarchies hierarchies;
  private final Table table;
  private final @Nullable Link owner;
  private final KeySpellings keySpellings;
  private final AbsentRows absentRows;

  Router(LoadContext context, Transaction transaction, Table table, @Nullable Link owner) {
    this.context = context;
    this.transaction = transaction;
    this.hierarchies = transaction.hierarchies();
    this.table = table;
    this.owner = owner;
    this.keySpellings = new KeySpellings(context, hierarchies);
    this.absentRows = new AbsentRows(context, hierarchies);
  }

  /**
   * Routes the first of these rows, at least one.
   *
   * @param cycle whether they point to each other within one statement
   * @param judgedAtOnce whether each is a hierarchy whose share of errors is judged as it is
   *     written
   */
  Route route(TableRows offered, boolean cycle, boolean judgedAtOnce) throws DatabaseError {
    boolean replayable = transaction.savepoints().journaling();
    TableRows rows = offered.subList(0, context.expressions().evaluate(offered, replayable));
    absentRows.beforeRows(table);
    keySpellings.resolve(rows);
    context.identicalRows().lookAhead(rows);
    Cut cut = context.limits().cut();
    boolean rootsCutOff = cut != null && owner == null && !mayBeLookups(cut);
    long headroom = context.limits().headroom(judgedAtOnce);
    boolean inPlace = context.generatedKeys().drawnInPlace(rows.get(0));
    boolean generates = !rows.first().layout().generatedKeys().isEmpty();
    // Nothing can be wrong with a parent until one is rejected or cut off.
    Link[] doubted =
        table.links().stream()
            .filter(link -> cut != null || context.skippedKeys().holdsAny(link.parent()))
            .toArray(Link[]::new);
    Set<List<Object>> pointedTo = new HashSet<>();
    List<Hierarchies.Placement> placements = owner == null ? null : new ArrayList<>(rows.size());
    NavigableMap<Integer, Route.Unwritten> untried = new TreeMap<>();
    List<Column> generated = List.of();
    Hierarchy previous = hierarchies.lastChild();
    int count = 0;
    while (count < rows.size()) {
      TableRow row = rows.get(count);
      Hierarchies.Placement placement = Hierarchies.Placement.ROOT;
      if (owner != null && placements != null) {
        placement = hierarchies.place(row, owner, previous);
        placements.add(placement);
      }
      previous = placement.hierarchy();
      boolean cutOff =
          previous == null ? rootsCutOff : cut != null && previous.number() >= cut.number();
      Route.Unwritten unwritten =
          cutOff
              ? new Route.Unwritten(row, placement, null, false)
              : row.flawed() || doubted.length > 0 ? unwritten(row, placement, doubted) : null;
      boolean pastCut = unwritten != null && unwritten.pointsPastCut();
      if (!cutOff && !pastCut && context.identicalRows().of(row) != null) {
        untried.put(count++, new Route.Unwritten(row, placement, IdenticalRows.UNTRIED, false));
      } else if (unwritten == null) {
        List<Column> own = generates ? context.generatedKeys().of(row) : generated;
        if ((inPlace && !untried.isEmpty())
            || (generates && count > untried.size() && !own.equals(generated))
            || (table.selfLinked() && !cycle && comesLate(row, pointedTo))) {
          break;
        }
        generated = own;
        count++;
      } else if (table.selfLinked() && count > 0) {
        // An earlier row of the window may yet bring the parent.
        break;
      } else {
        untried.put(count++, unwritten);
        boolean mayMoveCut = pastCut || (unwritten.refusal() != null && headroom-- == 0);
        if (mayMoveCut || table.selfLinked()) {
          break;
        }
      }
    }
    BitSet passed = new BitSet();
    untried.keySet().forEach(passed::set);
    TableRows toWrite = rows.subList(0, count).without(passed);
    List<Column> readBack = toWrite.isEmpty() ? List.of() : readBack(generated, toWrite.first());
    return new Route(
        rows.subList(0, count),
        placements,
        untried,
        new Offer(
            toWrite,
            generated,
            readBack,
            inPlace || repeatsLookBack() ? 0 : Math.max(0, headroom)));
  }

  /** Whether what becomes of a repeat depends on the table as it is before the next row. */
  private boolean repeatsLookBack() {
    return !table.leaf()
        && (context.options().duplicates() == Options.Duplicates.LAST_ROW
            || (context.options().duplicates() == Options.Duplicates.FIRST_ROW
                && table.uniqueKeys().size() > 1));
  }

  /** Null if the row may be tried. */
  private Route.@Nullable Unwritten unwritten(
      TableRow row, Hierarchies.Placement placement, Link[] doubted) throws DatabaseError {
    List<Fault> faults = ValueChecks.ofSource(row);
    for (Link link : doubted) {
      Object key = row.parentKey(link);
      KeyHolder parent = hierarchies.find(link.parent(), key);
      if (key == null || (link.self() && key.equals(row.key(link.parent())))) {

        continue;
      }
      if (parent != null && parent.state() == KeyHolder.State.UNWRITTEN) {
        return new Route.Unwritten(row, placement, null, true);
      }
      if (absentRows.parentSkipped(row, link, key)) {
        faults = faults == null ? new ArrayList<>() : faults;
        faults.add(Fault.rejectedParent(link, key));
      }
    }
    return faults == null
        ? null
        : new Route.Unwritten(row, placement, new Refusal(faults, null), false);
  }

  /**
   * Whether an earlier row points to this one, and would pass only if they were written together.
   */
  private boolean comesLate(TableRow row, Set<List<Object>> pointedTo) {

    for (Link link : table.constraints()) {
      Object key = link.self() && !link.deferred() ? row.key(link.parent()) : null;
      if (key != null && pointedTo.contains(List.of(link.parent(), KeyValues.folded(key)))) {
        return true;
      }
    }
    for (Link link : table.constraints()) {
      Object key = link.self() ? row.parentKey(link) : null;
      if (key != null) {
        pointedTo.add(List.of(link.parent(), KeyValues.folded(key)));
      }
    }
    return false;
  }

  private List<Column> readBack(List<Column> generated, TableRow row) {
    InsertShape insert = row.sent().insert();
    boolean countedOn =
        row.sent().oneOfSeveral()
            && !insert.upsert()
            && context.dialect().has(Trait.LAST_KEY_IS_FIRST_ROW);
    // A restart must report the session's last key again.
    boolean toRestore =
        context.options().checkpoint() != null && context.outcomes().call().size() == 1;
    boolean needed =
        insert.returnsRows()
            || (!table.has(TableTrait.RETURNING_MAY_FAIL)
                && (transaction.savepoints().journaling()
                    || table.pointedTo()
                    || countedOn
                    || toRestore));
    return needed ? generated : List.of();
  }

  /**
   * Whether rows of a hierarchy before the cut may yet point to these roots without owning them.
   */
  private boolean mayBeLookups(Cut cut) throws DatabaseError {
    for (Link link : table.incoming()) {
      Table child = context.schema().table(link.child().table());
      Link childsOwner = child == null ? null : hierarchies.ownership().choose(child);
      if (childsOwner != null) {
        TableId root = hierarchies.ownership().root(childsOwner.parent().table());
        HierarchyGroup group = hierarchies.group(root);
        if (!root.equals(table.id()) && group != null && group.firstNumber() < cut.number()) {
          return true;
        }
      }
    }
    return false;
  }
}
