package dev.winnow.it.model.program;

import java.util.List;

/**
 * A row, as sent or stored. {@link ProgramTables} spells its keys for the database.
 *
 * @param ref a claim's code, or the id of a line's claim
 * @param who which row it is to the program. This is no key, so it tells a row from another that
 *     has its keys.
 * @param means who the claim is that a line is meant for
 * @param amount null makes the row invalid
 */
record Row(Table table, int id, int ref, int who, int means, Integer amount) {
  List<Key> keys() {
    return switch (table) {
      case CLAIMS -> List.of(new Key(table, true, id), new Key(table, false, ref));
      case CLAIM_LINES -> List.of(new Key(table, true, id));
      case NOTES -> List.of();
    };
  }

  /** Null unless it is a line. */
  Key parent() {
    return table == Table.CLAIM_LINES ? Key.ofClaim(ref) : null;
  }

  boolean isLineOf(Row claim) {
    return claim.table == Table.CLAIMS && Key.ofClaim(claim.id).equals(parent());
  }

  Row withId(int other) {
    return new Row(table, other, ref, who, means, amount);
  }

  Row withAmount(Integer other) {
    return new Row(table, id, ref, who, means, other);
  }
}
