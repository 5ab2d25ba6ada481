package dev.winnow.internal.backend;

import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.InsertText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An insert that is known by its text. */
public interface TextInsertShape extends InsertShape {
  InsertText text();

  @Override
  default List<Identifier> table() {
    return text().table();
  }

  @Override
  default @Nullable List<Identifier> columns() {
    return text().columns();
  }

  @Override
  default boolean upsert() {
    return text().upsert();
  }

  @Override
  default boolean ignoresIdentityValues() {
    return text().ignoresIdentityValues();
  }
}
