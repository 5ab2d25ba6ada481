package dev.winnow.proxy.mysql.restore;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.vendor.mysql.MariaDbDialect;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.mysql.backend.MySqlBackend;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.rows.WireInsert;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * MariaDB's dumps give values for generated columns, which it ignores only outside strict mode.
 * Since the proxy inserts in strict mode, it asks for DEFAULT in their place.
 */
public final class ComputedValues {
  private ComputedValues() {}

  /** The same insert without such values. */
  public static InsertText dropped(InsertText insert, ClientLoad clientLoad, MySqlBackend wire)
      throws DatabaseError {
    SessionVariables facts = wire.facts();
    if (facts.strict() || !(wire.dialect() instanceof MariaDbDialect) || !insert.takesManyRows()) {
      return insert;
    }
    Row any = new WireInsert(insert, facts.textRules(false)).rows(List.of()).get(0);
    List<Column> columns = clientLoad.session().schema().layout(any).columns();
    if (columns.stream().noneMatch(ComputedValues::computed)) {
      return insert;
    }
    List<Tuple> rows = new ArrayList<>();
    for (Tuple row : insert.tuples()) {
      StringJoiner values = new StringJoiner(",", "(", ")");
      for (int i = 0; i < columns.size(); i++) {
        values.add(computed(columns.get(i)) ? "DEFAULT" : row.values().get(i).text());
      }
      rows.add(new Tuple(values.toString(), List.of(), 0, 0));
    }
    return (InsertText) Recogniser.recognise(insert.sqlFor(rows), facts.syntax(), false);
  }

  private static boolean computed(Column column) {
    return column.filling() == Column.Filling.COMPUTED;
  }
}
