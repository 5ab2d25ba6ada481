package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.options.WritePath;
import dev.winnow.internal.schema.Layout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says whether separate rows may share a statement. */
final class MergePolicy {
  private final Dialect dialect;
  private final WritePath writePath;
  private @Nullable Layout lastLayout;
  private MergeLimits.@Nullable Binary lastBinary;

  MergePolicy(Dialect dialect, WritePath writePath) {
    this.dialect = dialect;
    this.writePath = writePath;
  }

  /**
   * Null if they may not.
   *
   * @param keysMatter whether anyone will use the keys that are generated
   */
  @Nullable MergeLimits of(Layout layout, RowBatch rows, boolean generatesKey, boolean keysMatter) {

    TableInsertTraits insertTraits = layout.table().insertTraits();
    // The keys of a statement's rows are counted on from the first, and a trigger may set others.
    boolean keysUncertain =
        generatesKey
            && dialect.has(Trait.LAST_KEY_IS_FIRST_ROW)
            && (insertTraits.has(TableTrait.TRIGGERS)
                || (keysMatter && insertTraits.has(TableTrait.TRIGGERS_HIDDEN)));
    if (rows.size() == 1 || insertTraits.statementRows() == 1 || keysUncertain) {
      return null;
    }
    // Some databases check a row's link to its own table only when the statement ends.
    if (layout.table().selfLinked() || !writePath.merges()) {
      return new MergeLimits(
          layout.columns(), 1, insertTraits.statementBytes(), generatesKey, null);
    }
    if (!layout.equals(lastLayout)) {
      lastLayout = layout;
      lastBinary = binary(layout, insertTraits);
    }
    return new MergeLimits(
        layout.columns(),
        insertTraits.statementRows(),
        insertTraits.statementBytes(),
        generatesKey,
        lastBinary);
  }

  private MergeLimits.@Nullable Binary binary(Layout layout, TableInsertTraits insertTraits) {
    List<String> types = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Column column : layout.columns()) {
      String type = insertTraits.copyTypes().get(column.name());
      // COPY takes a value for such a column, where INSERT refuses it.
      if (type == null || column.filling() == Column.Filling.IDENTITY_ALWAYS) {
        return null;
      }
      types.add(type);
      names.add(dialect.quote(column.name()));
    }
    // Only COPY's errors name their row, which counts where the screen cannot foresee them.
    int minRowsToCopy = writePath.minRowsToCopy(insertTraits.has(TableTrait.TRANSPARENT));
    return types.isEmpty()
        ? null
        : new MergeLimits.Binary(
            dialect.quote(layout.table().target()),
            names,
            types,
            writePath.minRowsForArrays,
            minRowsToCopy);
  }
}
