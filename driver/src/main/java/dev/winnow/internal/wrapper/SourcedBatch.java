package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.RowSource;
import java.sql.SQLException;
import java.util.List;

/** A prepared insert that can be told where its rows were read. */
public interface SourcedBatch {
  /** Runs the batch, given a source for each of its entries. */
  long[] executeBatchFrom(List<RowSource> sources) throws SQLException;
}
