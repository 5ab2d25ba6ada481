package dev.winnow.cli.load;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowShape;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.vendor.h2.H2Dialect;
import dev.winnow.internal.vendor.sqlite.SqliteDialect;
import dev.winnow.internal.wrapper.SourcedBatch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Sends rows of one shape as a batch, and hands their new keys to the rows nested in them. */
public final class Inserter implements AutoCloseable {
  private static final int MAX_STATEMENTS = 50;

  private record Form(RowShape shape, List<String> keys) {}

  private final WinnowConnection connection;
  private final Dialect dialect;
  private final LoadCounts tally;
  // PostgreSQL converts a value to its column's type only if it is sent with no type of its own.
  private final boolean strictTypes;
  private final Map<Form, PreparedStatement> statements = new HashMap<>();

  Inserter(WinnowConnection connection, Dialect dialect, LoadCounts tally) {
    this.connection = connection;
    this.dialect = dialect;
    this.tally = tally;
    this.strictTypes = dialect.traits().has(DatabaseTraits.Trait.STRICT_PARAMETER_TYPES);
  }

  public void insert(List<InputRow> rows) throws SQLException {
    RowShape shape = rows.get(0).shape();
    Form form = new Form(shape, awaitedKeys(rows));
    PreparedStatement insert = statement(form);
    List<RowSource> sources = new ArrayList<>(rows.size());
    for (InputRow row : rows) {
      for (int i = 0; i < row.values().length; i++) {
        bind(insert, i + 1, shape.fields().get(i), row.values()[i]);
      }
      insert.addBatch();
      sources.add(row.source());
    }
    long passedBefore = connection.report().passedOver();
    try {
      insert.unwrap(SourcedBatch.class).executeBatchFrom(sources);
    } finally {
      tally.sent(shape.target(), rows.size(), connection.report().passedOver() - passedBefore);
    }
    Map<String, @Nullable Object> given = new HashMap<>();
    try (ResultSet keys = form.keys().isEmpty() ? null : insert.getGeneratedKeys()) {
      for (InputRow row : rows) {
        if (keys != null) {
          read(keys, form, given);
        }
        row.handDown(given);
      }
    }
  }

  private static void read(ResultSet keys, Form form, Map<String, @Nullable Object> into)
      throws SQLException {
    boolean found = keys.next();
    for (int i = 0; i < form.keys().size(); i++) {
      Object key = found ? keys.getObject(i + 1) : null;
      if (key == null) {
        throw Failure.fatal(
            "The database does not tell the %s that it gives a row of %s, which nested rows need. Put that key in the file."
                .formatted(form.keys().get(i), form.shape().target().name()));
      }
      into.put(form.keys().get(i), key instanceof BigInteger number ? new BigDecimal(number) : key);
    }
  }

  /** The keys that nested rows point to, and that the database must give. */
  private static List<String> awaitedKeys(List<InputRow> rows) {
    RowShape shape = rows.get(0).shape();
    Set<String> names = new TreeSet<>();
    for (InputRow row : rows) {
      for (InputRow child : row.children()) {
        for (Column key : row.linkFrom(child).parent().columns()) {
          if (shape.position(key) < 0) {
            names.add(key.name());
          }
        }
      }
    }
    return List.copyOf(names);
  }

  private void bind(PreparedStatement insert, int index, Field field, @Nullable Object value)
      throws SQLException {
    if (value instanceof Integer number) {
      insert.setInt(index, number);
    } else if (value instanceof String text && (!strictTypes || field.kind() == Field.Kind.TEXT)) {
      insert.setString(index, text);
    } else if (value instanceof String text) {
      insert.setObject(index, text, Types.OTHER);
    } else if (value instanceof Long number) {
      insert.setLong(index, number);
    } else if (value instanceof BigDecimal number) {
      insert.setBigDecimal(index, number);
    } else if (value instanceof Double number) {
      insert.setDouble(index, number);
    } else if (value instanceof Boolean truth) {
      insert.setBoolean(index, truth);
    } else if (value == null) {
      insert.setNull(index, strictTypes ? Types.OTHER : Types.NULL);
    } else {
      insert.setObject(index, value);
    }
  }

  private PreparedStatement statement(Form form) throws SQLException {
    PreparedStatement insert = statements.get(form);
    if (insert == null) {
      if (statements.size() == MAX_STATEMENTS) {
        close();
      }
      String sql = sql(form.shape());
      insert =
          form.keys().isEmpty()
              ? connection.prepareStatement(sql)
              : connection.prepareStatement(sql, form.keys().toArray(String[]::new));
      statements.put(form, insert);
    }
    return insert;
  }

  private String sql(RowShape shape) {
    StringJoiner names = new StringJoiner(", ", " (", ")");
    StringJoiner places = new StringJoiner(", ", " VALUES (", ")");
    boolean overriding = false;
    for (Field field : shape.fields()) {
      names.add(dialect.quote(field.name()));
      // Without these words H2 stores the text as one JSON string.
      places.add(
          field.kind() == Field.Kind.JSON && dialect instanceof H2Dialect ? "? FORMAT JSON" : "?");
      overriding |= field.column().filling() == Column.Filling.IDENTITY_ALWAYS;
    }
    if (shape.fields().isEmpty()) {
      Column first = shape.target().fields().get(0).column();
      names.add(dialect.quote(first.name()));
      places.add(dialect instanceof SqliteDialect ? "NULL" : "DEFAULT");
    }
    return "INSERT INTO "
        + dialect.quote(shape.target().table().id())
        + names
        + (overriding ? " OVERRIDING SYSTEM VALUE" : "")
        + places;
  }

  @Override
  public void close() throws SQLException {
    for (PreparedStatement statement : statements.values()) {
      statement.close();
    }
    statements.clear();
  }
}
