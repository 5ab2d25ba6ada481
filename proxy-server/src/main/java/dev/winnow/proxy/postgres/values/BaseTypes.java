package dev.winnow.proxy.postgres.values;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the built-in type that a user's type is read like. */
public final class BaseTypes {
  private static final String BENEATH =
      """
      WITH RECURSIVE beneath(type, arrays) AS (
        SELECT ?::text::oid, 0
        UNION ALL
        SELECT CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.typelem END,
          arrays + (t.typtype <> 'd')::int
        FROM beneath JOIN pg_catalog.pg_type t ON t.oid = type
        WHERE t.oid >= 16384 AND (t.typtype = 'd' OR t.typelem <> 0 AND t.typlen = -1))
      SELECT (CASE arrays WHEN 0 THEN b.oid ELSE b.typarray END)::text
      FROM beneath JOIN pg_catalog.pg_type t ON t.oid = type
      JOIN pg_catalog.pg_type b
        ON b.oid = CASE WHEN t.typtype = 'e' OR t.typname = 'citext' THEN 25 ELSE t.oid END
      WHERE b.oid < 16384 AND arrays < 2
      """;

  private BaseTypes() {}

  /**
   * A domain's base type, text for an enum, and likewise for their arrays; else the type itself.
   */
  public static int of(CatalogSource catalog, int type) throws DatabaseError {
    if (Oids.builtIn(type)) {
      return type;
    }
    List<List<@Nullable String>> found = catalog.query(BENEATH, Integer.toUnsignedString(type));
    return found.isEmpty() ? type : Integer.parseInt(Objects.requireNonNull(found.get(0).get(0)));
  }
}
