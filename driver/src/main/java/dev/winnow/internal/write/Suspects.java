package dev.winnow.internal.write;

import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of one batch that may well be refused, and what the queries that picked them saw. */
final class Suspects {
  final List<TableRow> rows;
  final BitSet picked;
  final Map<UniqueKey, KeyQueryResult> ownKeys = new HashMap<>();
  final Map<Link, KeyQueryResult> parents = new HashMap<>();
  final Map<CheckQuery, Set<List<@Nullable Object>>> failingOperands = new HashMap<>();

  Suspects(List<TableRow> rows) {
    this.rows = rows;
    this.picked = new BitSet(rows.size());
  }

  List<TableRow> pickedRows() {
    return picked.stream().mapToObj(rows::get).toList();
  }
}
