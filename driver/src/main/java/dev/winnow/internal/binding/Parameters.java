package dev.winnow.internal.binding;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TemporaryFile;
import dev.winnow.internal.binding.SetterCall.Form;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Method;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters of one prepared insert: those bound now, and those added to its batch. */
public final class Parameters implements Spools.Holder {
  private final ValueCopier valueCopier;
  private final Spools spools;
  // Null where a parameter is not set.
  private final @Nullable Object[] current;
  private List<Object[]> batch = new ArrayList<>();

  public Parameters(int count, ValueCopier valueCopier, Spools spools) {
    this.current = new Object[count];
    this.valueCopier = valueCopier;
    this.spools = spools;
  }

  /**
   * Notes a setter's call. A value that the client cannot convert fails only when its row is
   * written.
   *
   * @param arguments the parameter's number from 1, then the setter's other arguments
   */
  public void set(Method setter, int number, @Nullable Object[] arguments)
      throws SQLException, DatabaseError {
    requireParameter(number);
    if (arguments[1] != null && BoundValues.impliedByValue(setter)) {
      current[number - 1] = arguments[1];
      return;
    }
    // If this call fails, the last row's value must not be sent in its place.
    current[number - 1] = null;
    try {
      current[number - 1] = capture(setter, arguments);
    } catch (IOException failure) {
      throw new SQLException(
          "The stream for parameter " + number + " cannot be read.", "HY000", failure);
    }
  }

  /** Notes a value that is in the form which {@link BoundValues} describes. */
  public void setPlain(int number, Object value) throws SQLException {
    requireParameter(number);
    current[number - 1] = value;
  }

  /** The values that are bound now. They stay bound. */
  public Object[] snapshot() throws SQLException {
    Object[] values = new Object[current.length];
    for (int i = 0; i < values.length; i++) {
      Object value = current[i];
      if (value == null) {
        throw new SQLException("No value is set for parameter " + (i + 1) + ".", "07001");
      }
      values[i] = value;
    }
    return values;
  }

  public void clear() {
    Arrays.fill(current, null);
  }

  public void addToBatch() throws SQLException {
    batch.add(snapshot());
  }

  /** The batch, whose temporary files stay until it is taken. */
  public List<Object[]> batch() {
    return batch;
  }

  /** Gives the batch, and starts an empty one. */
  public List<Object[]> takeBatch() {
    List<Object[]> taken = batch;
    batch = new ArrayList<>();
    return taken;
  }

  @Override
  public boolean collectFiles(Set<TemporaryFile> into) {
    List<TemporaryFile> own =
        Stream.concat(Arrays.stream(current), batch.stream().flatMap(Arrays::stream))
            .flatMap(
                bound ->
                    bound instanceof SetterCall call && call.value() instanceof Spool spool
                        ? Stream.of(spool.file())
                        : Stream.empty())
            .toList();
    into.addAll(own);
    return !own.isEmpty();
  }

  private void requireParameter(int number) throws SQLException {
    if (number < 1 || number > current.length) {
      throw new SQLException(
          "There is no parameter " + number + ": the statement has " + current.length + ".",
          "07009");
    }
  }

  private SetterCall capture(Method setter, @Nullable Object[] arguments)
      throws SQLException, IOException, DatabaseError {
    if (setter.getName().equals("setNull")) {
      return new SetterCall(setter, Form.ABSENT, null, extras(arguments, 1));
    }
    Object value = arguments[1];
    List<@Nullable Object> extras = extras(arguments, 2);
    if (value instanceof InputStream in) {
      return new SetterCall(
          setter, Form.BYTE_STREAM, spools.keep(in, limit(setter, arguments), this), extras);
    }
    if (value instanceof Reader in) {
      return new SetterCall(
          setter, Form.CHARACTER_STREAM, spools.keep(in, limit(setter, arguments), this), extras);
    }
    if (value instanceof Clob clob && !setter.getName().equals("setBlob")) {
      try (Reader in = clob.getCharacterStream()) {
        return new SetterCall(setter, Form.CLOB, spools.keep(in, Long.MAX_VALUE, this), extras);
      }
    }
    if (value instanceof Blob blob) {
      try (InputStream in = blob.getBinaryStream()) {
        return new SetterCall(setter, Form.BLOB, spools.keep(in, Long.MAX_VALUE, this), extras);
      }
    }
    return new SetterCall(setter, Form.AS_IS, valueCopier.of(value), extras);
  }

  private List<@Nullable Object> extras(@Nullable Object[] arguments, int from) {
    if (arguments.length == from) {
      return Collections.emptyList();
    }
    List<@Nullable Object> extras = new ArrayList<>(arguments.length - from);
    for (int i = from; i < arguments.length; i++) {
      extras.add(
          arguments[i] instanceof Calendar calendar
              ? valueCopier.ofCalendar(calendar)
              : arguments[i]);
    }
    return Collections.unmodifiableList(extras);
  }

  /** How much of its stream the setter was told to read. */
  private static long limit(Method setter, @Nullable Object[] arguments) {
    int at = setter.getName().equals("setObject") ? 3 : 2;
    return at < arguments.length
            && arguments[at] instanceof Number length
            && length.longValue() >= 0
        ? length.longValue()
        : Long.MAX_VALUE;
  }
}
