package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import java.util.List;

/** A source that keeps the answers to a dialect's {@link Dialect#overviewQuery}. */
public interface OverviewSource extends CatalogSource {
  /** The answer for a schema, which may have been read shortly before the transaction began. */
  List<CatalogRow> overview(String schema) throws DatabaseError;
}
