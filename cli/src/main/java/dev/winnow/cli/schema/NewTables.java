package dev.winnow.cli.schema;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.ColumnType;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.file.Mapping;
import dev.winnow.cli.input.NamedInput;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.schema.TableDesign.Constraint;
import dev.winnow.cli.schema.TableDesign.Part;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.ValueKind;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The DDL of tables for some inputs, parents first, in one database's spelling. */
public final class NewTables {
  /**
   * What the user has said of keys.
   *
   * @param stated gives the columns of a table's primary key, by the table's name; none if there
   *     are none
   * @param suggested whether the likely keys and links are made, and not just written as comments
   */
  public record KeyChoice(Function<String, List<String>> stated, boolean suggested) {}

  private final DirectConnection connection;
  private final Dialect dialect;
  private final boolean upperCase;
  private final boolean suggested;
  private final List<String> statements = new ArrayList<>();
  private final List<String> undoing = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private int run;

  /** Reads the inputs. The connection only tells how to spell the statements. */
  public NewTables(
      List<NamedInput> inputs,
      FileSettings settings,
      Mapping mapping,
      KeyChoice keys,
      DirectConnection connection,
      Consumer<String> notes)
      throws IOException, SQLException {
    this.connection = connection;
    this.dialect = connection.dialect();
    this.upperCase = connection.jdbc().getMetaData().storesUpperCaseIdentifiers();
    this.suggested = keys.suggested();
    Map<String, TableDesign> tables = new LinkedHashMap<>();
    try {
      for (NamedInput input : inputs) {
        List<String> possible = input.tableNames();
        tables
            .computeIfAbsent(
                possible.get(possible.size() - 1).toLowerCase(Locale.ROOT),
                name -> new TableDesign(name, settings, mapping))
            .add(input, note -> {});
      }
      for (TableDesign table : tables.values()) {
        addStatedKey(table, keys.stated().apply(table.name));
        noteMisfits(table, notes);
      }
      Keys.add(List.copyOf(tables.values()));
      spell(new ArrayList<>(tables.values()));
    } catch (DatabaseError noDisk) {
      throw Failure.of(noDisk);
    } finally {
      tables.values().forEach(TableDesign::close);
    }
  }

  /** Without their semicolons. */
  public List<String> statements() {
    return statements;
  }

  public List<String> names() {
    return names;
  }

  /** Makes all the tables or none, under auto-commit. */
  public void create() throws SQLException {
    try (Statement statement = connection.jdbc().createStatement()) {
      for (; run < statements.size(); run++) {
        statement.execute(statements.get(run));
      }
    } catch (SQLException refused) {
      drop();
      throw Failure.fatal(
          "The tables were not created: %s\nPrint their DDL with 'winnow schema', edit it, and give it to --init."
              .formatted(Failure.firstLine(refused)));
    }
  }

  /** Drops those that it has made, under auto-commit. */
  public void drop() throws SQLException {
    try (Statement statement = connection.jdbc().createStatement()) {
      for (; run > 0; run--) {
        statement.execute(undoing.get(run - 1));
      }
    }
  }

  private static void addStatedKey(TableDesign table, List<String> given) {
    List<String> key = new ArrayList<>();
    for (String name : given) {
      table.columns.keySet().stream()
          .filter(column -> TargetTable.letters(column).equals(TargetTable.letters(name)))
          .forEach(key::add);
    }
    if (!key.isEmpty() && key.size() == given.size()) {
      table.constraints.add(Constraint.key(key, true, false));
    }
  }

  private static void noteMisfits(TableDesign table, Consumer<String> notes) {
    for (Part column : table.columns.values()) {
      long misfits = column.declared == null ? column.values.choose().misfits() : 0;
      if (misfits > 0) {
        notes.accept(
            "%s.%s is made for the type of most of its values, so the other %d will be rejected. If they stand for NULL, give --null."
                .formatted(table.name, column.name, misfits));
      }
    }
  }

  private void spell(List<TableDesign> left) {
    List<String[]> later = new ArrayList<>();
    while (!left.isEmpty()) {
      TableDesign table =
          left.stream()
              .filter(each -> each.constraints.stream().noneMatch(link -> waits(each, link, left)))
              .findFirst()
              .orElse(left.get(0));
      StringJoiner sql = new StringJoiner(",\n  ", "CREATE TABLE " + name(table) + " (\n  ", "");
      table.columns.values().forEach(column -> sql.add(column(table, column)));
      StringBuilder comments = new StringBuilder();
      for (Constraint constraint : table.constraints) {
        if (constraint.suggested() && !suggested) {
          comments.append("\n  -- , ").append(constraint(constraint));
        } else if (waits(table, constraint, left) && dialect.altersLinks()) {
          String link =
              quote(
                  "link_"
                      + (later.size() + 1)
                      + "_of_"
                      + table.name.substring(0, Math.min(40, table.name.length())));
          String alter = "ALTER TABLE " + name(table);
          later.add(
              new String[] {
                alter + " ADD CONSTRAINT " + link + " " + constraint(constraint),
                alter + " DROP CONSTRAINT " + link
              });
        } else {
          sql.add(constraint(constraint));
        }
      }
      statements.add(sql + comments.toString() + "\n)");
      undoing.add("DROP TABLE " + name(table));
      names.add(table.name);
      left.remove(table);
    }
    later.forEach(both -> statements.add(both[0]));
    later.forEach(both -> undoing.add(both[1]));
  }

  private static boolean waits(TableDesign table, Constraint link, List<TableDesign> left) {
    return !table.equals(link.parent()) && left.contains(link.parent());
  }

  private String column(TableDesign table, Part column) {
    ColumnType type = column.type();
    boolean keyed =
        table.constraints.stream()
            .anyMatch(constraint -> constraint.columns().contains(column.name));
    long size =
        keyed && type.size() == 0 && type.kind() == ValueKind.TEXT
            ? dialect.textKeyLength()
            : type.size();
    return (quote(column.name)
            + " "
            + dialect.typeName(type.kind(), size, type.scale())
            + (column.identity
                ? " " + dialect.identityClause()
                : column.required ? " NOT NULL" : ""))
        .strip();
  }

  private String constraint(Constraint constraint) {
    TableDesign parent = constraint.parent();
    return parent == null
        ? (constraint.primary() ? "PRIMARY KEY " : "UNIQUE ") + list(constraint.columns())
        : "FOREIGN KEY "
            + list(constraint.columns())
            + " REFERENCES "
            + name(parent)
            + " "
            + list(constraint.parentColumns());
  }

  private String list(List<String> columns) {
    return columns.stream().map(this::quote).collect(Collectors.joining(", ", "(", ")"));
  }

  private String name(TableDesign table) {
    return (table.schema.isEmpty() ? "" : quote(table.schema) + ".") + quote(table.name);
  }

  /**
   * In quotes, as it may be a keyword, but in the case that the database gives to names without.
   */
  private String quote(String name) {
    return dialect.quote(upperCase ? name.toUpperCase(Locale.ROOT) : name);
  }
}
