package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.OwnTableSyntax;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table of Winnow's own. Every one has the column {@code format_version}.
 *
 * <p>The clauses that its statements take are Winnow's own text, with a {@code ?} for each value. A
 * value that is a list stands for its items in brackets.
 *
 * @param name as SQL spells it
 * @param columns each as its name, a space and the rest, with a type of {@link #definition}'s
 * @param keys the table's constraints
 * @param format the one that this release writes into it, and the latest that it reads
 */
public record OwnTable(
    Dialect dialect, String name, List<String> columns, String keys, long format) {
  /** The format of a table that names no other. */
  public static final long FORMAT = 1;

  private static final Pattern TYPE = Pattern.compile("<(\\w+)>(?=( NOT NULL)?$)");

  public OwnTable(Dialect dialect, String name, List<String> columns, String keys) {
    this(dialect, name, columns, keys, FORMAT);
  }

  /** What the name of such a table starts with, so that it outlasts a change of default schema. */
  public static String prefix(Backend session, Dialect dialect) throws DatabaseError {
    String schema = session.defaultSchema();
    return (schema.isEmpty() ? "" : dialect.quote(schema) + ".") + "winnow_";
  }

  /** The time to store, in UTC. */
  public static LocalDateTime time(Instant moment) {
    return LocalDateTime.ofInstant(moment.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
  }

  /** A stored number, or 0 for NULL. */
  public static long number(@Nullable Object value) {
    return value == null ? 0 : ((Number) value).longValue();
  }

  /**
   * The CREATE TABLE. The types {@code <id>}, {@code <name>}, {@code <text>}, {@code <bytes>},
   * {@code <time>}, {@code <flag>} and {@code <number>} become the database's own.
   */
  public String definition() {
    StringJoiner all =
        new StringJoiner(",\n  ", " (\n  ", "\n)").add("format_version INT NOT NULL");
    columns.forEach(
        column -> all.add(TYPE.matcher(column).replaceAll(type -> spell(type.group(1)))));
    return "CREATE TABLE " + name + all.add(keys) + dialect.ownTableSyntax().tableOptions();
  }

  /** Makes the table if it is missing. The session must be outside any transaction. */
  public void ensure(Backend session) throws DatabaseError {
    ensure(session, List.of(this));
  }

  /** The same for tables that belong together, of which the first tells the format of all. */
  public static void ensure(Backend session, List<OwnTable> tables) throws DatabaseError {
    for (int i = 0; i < tables.size(); i++) {
      OwnTable table = tables.get(i);
      try {
        if (!table.readable(session, i == 0)) {
          session.execute(Sql.of(table.definition()));
        }
      } catch (DatabaseError failure) {
        if (failure.state().equals(SqlStates.CONFIGURATION)) {
          throw failure;
        }
        // Another process may have just made it.
        if (!table.readable(session, i == 0)) {
          throw cannotMake(tables.subList(i, tables.size()), failure);
        }
      }
    }
  }

  /** Whether the table can be read. The session must be outside any transaction. */
  public boolean exists(Backend session) throws DatabaseError {
    return readable(session, true);
  }

  /** Inserts rows, each with a value for every one of {@link #columns}. */
  public void insert(Backend session, List<? extends List<? extends @Nullable Object>> rows)
      throws DatabaseError {
    Sql insert = Sql.of(insertInto());
    for (int i = 0; i < rows.size(); i++) {
      insert.text((i == 0 ? "(" : ", (") + format);
      rows.get(i).forEach(value -> insert.text(", ").parameter(value));
      insert.text(")");
    }
    session.execute(insert);
  }

  /** An INSERT as far as its VALUES, whose first is the format. */
  public String insertInto() {
    StringJoiner names = new StringJoiner(", ", " (", ") VALUES ").add("format_version");
    columns.forEach(column -> names.add(column.substring(0, column.lastIndexOf(" <"))));
    return "INSERT INTO " + name + names;
  }

  public void insertRow(Backend session, @Nullable Object... values) throws DatabaseError {
    insert(session, List.of(Arrays.asList(values)));
  }

  public List<List<@Nullable Object>> select(
      Backend session, String what, String condition, Object... values) throws DatabaseError {
    return session.select(sql("SELECT " + what + " FROM " + name + " WHERE ", condition, values));
  }

  /** The number that an aggregate such as MAX gives, or 0 for NULL. */
  public long aggregate(Backend session, String what, String condition, Object... values)
      throws DatabaseError {
    return number(select(session, what, condition, values).get(0).get(0));
  }

  public boolean has(Backend session, String condition, Object... values) throws DatabaseError {
    return !select(session, "1", condition, values).isEmpty();
  }

  /**
   * Whether another table has any row. This one must have some: not all databases do without FROM.
   */
  public boolean seesRowsIn(Backend session, TableId other) throws DatabaseError {
    String query =
        "SELECT MAX(format_version) FROM %s WHERE EXISTS (SELECT 1 FROM %s)"
            .formatted(name, dialect.quote(other));
    return session.select(Sql.of(query)).get(0).get(0) != null;
  }

  /** Runs an UPDATE with all that follows its SET. */
  public void update(Backend session, String clauses, @Nullable Object... values)
      throws DatabaseError {
    session.execute(sql("UPDATE " + name + " SET ", clauses, values));
  }

  public void delete(Backend session, String condition, Object... values) throws DatabaseError {
    session.execute(sql("DELETE FROM " + name + " WHERE ", condition, values));
  }

  private static Sql sql(String start, String clauses, @Nullable Object[] values) {
    String[] texts = clauses.split("\\?", -1);
    Sql sql = Sql.of(start + texts[0]);
    for (int i = 0; i < values.length; i++) {
      (values[i] instanceof List<?> items ? sql.list(items) : sql.parameter(values[i]))
          .text(texts[i + 1]);
    }
    return sql;
  }

  private boolean readable(Backend session, boolean judgeFormat) throws DatabaseError {
    long newest;
    try {
      String query =
          "SELECT MAX(format_version) FROM " + name + (judgeFormat ? "" : " WHERE 1 = 0");
      newest = number(session.select(Sql.of(query)).get(0).get(0));
    } catch (DatabaseError failure) {
      if (dialect.endsTransaction(failure)) {
        throw failure;
      }
      return false;
    }
    if (newest > format) {
      throw DatabaseError.misconfigured(
          "The table %s holds format %d, which a newer Winnow wrote. This one knows format %d; upgrade it."
              .formatted(name, newest, format));
    }
    return true;
  }

  private static DatabaseError cannotMake(List<OwnTable> tables, DatabaseError failure) {
    return DatabaseError.misconfigured(
        "Winnow can neither read nor make its table %s (%s). Have these made where they are missing, and grant this user SELECT, INSERT, UPDATE and DELETE on them:\n%s"
            .formatted(
                tables.get(0).name,
                failure.message().lines().findFirst().orElse(""),
                tables.stream()
                    .map(table -> table.definition() + ";")
                    .collect(Collectors.joining("\n"))));
  }

  private String spell(String type) {
    OwnTableSyntax syntax = dialect.ownTableSyntax();
    return switch (type) {
      case "id" -> "VARCHAR(36)";
      case "name" -> "VARCHAR(200)";
      case "text" -> syntax.text();
      case "bytes" -> syntax.bytes();
      case "time" -> syntax.time();
      case "flag" -> syntax.flag();
      case "number" -> syntax.number();
      default -> throw new IllegalArgumentException(type);
    };
  }
}
