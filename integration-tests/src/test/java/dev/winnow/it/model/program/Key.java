package dev.winnow.it.model.program;

/** A value by which a program names a row: its primary key, or a claim's code. */
record Key(Table table, boolean primary, int value) {
  static Key ofClaim(int id) {
    return new Key(Table.CLAIMS, true, id);
  }

  String column() {
    return primary ? "id" : table.refColumn();
  }
}
