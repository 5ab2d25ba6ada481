package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the tables that records name. No name reaches SQL but in the catalog's own spelling. */
final class Tables {
  private final Backend backend;
  private final Dialect dialect;
  private final Schema schema;
  private final Options options;
  private final Map<TableId, Optional<Table>> found = new HashMap<>();

  Tables(Backend backend, Dialect dialect, Options options) {
    this.backend = backend;
    this.dialect = dialect;
    this.schema = new Schema(backend, dialect, options.declaredLinks());
    this.options = options;
  }

  Table of(StoredReject reject) throws DatabaseError, UnsendableRecord {
    TableId named = new TableId(reject.text("schema"), reject.table());
    if (!found.containsKey(named)) {
      found.put(named, Optional.ofNullable(find(named)));
    }
    Table table = found.get(named).orElse(null);
    if (table == null) {
      String name = named.schema().isEmpty() ? named.name() : named.schema() + "." + named.name();
      throw new UnsendableRecord(
          "this user sees no table "
              + Terminal.shortened(name, 200)
              + ". Check --url, or correct the record's table and schema.");
    }
    if (!options.tables().includes(table.id().schema(), table.id().name())) {
      throw new UnsendableRecord(
          table.id().name() + " is a strict table. See the options tables and excludeTables.");
    }
    return table;
  }

  private @Nullable Table find(TableId named) throws DatabaseError {
    String both = named.schema() + named.name();
    if (named.name().isEmpty() || !Terminal.printable(both).equals(both)) {
      return null;
    }
    // Exactly as spelled, and else as the database would fold a name that was typed.
    for (boolean quoted : new boolean[] {true, false}) {
      List<Identifier> name =
          Stream.of(named.schema(), named.name())
              .filter(part -> !part.isEmpty())
              .map(part -> new Identifier(part, quoted))
              .toList();
      TableFacts facts = dialect.describe(backend, name);
      if (facts != null) {
        return schema.table(facts.id());
      }
    }
    return null;
  }
}
