package dev.winnow.internal.wrapper;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** Unwraps to the wrapper where that fits, and only then to the vendor's object. */
abstract class AbstractWrapper implements Wrapper {
  private final Wrapper wrapped;

  AbstractWrapper(Wrapper wrapped) {
    this.wrapped = wrapped;
  }

  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    if (type.isInstance(this)) {
      return type.cast(this);
    }
    return type.isInstance(wrapped) ? type.cast(wrapped) : wrapped.unwrap(type);
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) throws SQLException {
    return type.isInstance(this) || type.isInstance(wrapped) || wrapped.isWrapperFor(type);
  }

  /** Wraps a result set of the vendor's, so that it does not lead to the vendor's connection. */
  abstract @Nullable ResultSet wrapResult(@Nullable ResultSet result) throws SQLException;

  final @Nullable Object wrapIfCursor(@Nullable Object value) throws SQLException {
    return value instanceof ResultSet cursor ? wrapResult(cursor) : value;
  }

  @Override
  public String toString() {
    return "Winnow around " + wrapped.getClass().getName();
  }
}
