package dev.winnow.cli.loader;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.Field;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.Upsert;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.dialect.ValueKind;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table that rows are loaded into. */
public final class TargetTable {
  /** Follows a key's name in the reject of a row that had to state it. */
  public static final String NOT_GENERATED = " is empty, and is not generated, as ";

  private static final Pattern SPACING = Pattern.compile("[\\s\\p{Z}_-]+");

  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

  private final Table table;
  private final List<Field> fields;
  private final List<Field> generatedKeys;
  private final Dialect dialect;
  private final Collations collations;
  private final Map<String, Field> byName = new HashMap<>();
  private final Map<String, List<Field>> byLooseName = new HashMap<>();
  private final Map<String, List<Field>> byLetters = new HashMap<>();
  private final Map<List<Field>, RowShape> shapes = new ConcurrentHashMap<>();
  // A file may be read on another thread.
  private final Map<String, RowSource.Feed> feeds = new ConcurrentHashMap<>();
  private final Set<Column> pointedToByFiles = new LinkedHashSet<>();
  private final Set<Column> inherited = new HashSet<>();
  private RowSource.@Nullable Update update;
  private volatile boolean nested;

  TargetTable(Table table, List<Field> fields, Dialect dialect, Collations collations) {
    this.collations = collations;
    this.dialect = dialect;
    this.table = table;
    this.fields = fields;
    this.generatedKeys = fields.stream().filter(field -> generates(field.column())).toList();
    for (Field field : fields) {
      byName.put(field.name(), field);
      byLooseName.computeIfAbsent(loose(field.name()), name -> new ArrayList<>()).add(field);
      byLetters.computeIfAbsent(letters(field.name()), name -> new ArrayList<>()).add(field);
    }
  }

  /** A name without its case, spaces, underscores and hyphens. */
  public static String loose(String name) {
    return SPACING.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /** The same without any punctuation. */
  public static String letters(String name) {
    return PUNCTUATION
        .matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
        .replaceAll("")
        .toLowerCase(Locale.ROOT);
  }

  /** Has its rows update the stored ones that have their keys. It comes before any row is read. */
  public void updateBy(RowSource.Update rule) {
    update = rule;
  }

  /** Whether any row that has been read has stated the key that the database would generate. */
  public boolean statesIdentity() {
    Column identity = table.identity();
    return identity != null
        && shapes.values().stream().anyMatch(shape -> shape.position(identity) >= 0);
  }

  /**
   * Moves its sequence past the stored keys, and commits. Or the application's next insert would be
   * given a key that a file has stated.
   */
  public void moveGenerator(DirectConnection connection, Consumer<String> notes) {
    try {
      try {
        dialect.generateAfterStored(
            connection.backend(), table.id(), Objects.requireNonNull(table.identity()));
        connection.jdbc().commit();
      } catch (DatabaseError refused) {
        connection.jdbc().rollback();
        throw new SQLException(refused.getMessage(), refused);
      }
    } catch (SQLException failure) {
      notes.accept(
          "The next generated key of %s may be one that was loaded, since its sequence could not be moved on: %s"
              .formatted(name(), Failure.firstLine(failure)));
    }
  }

  public boolean updates() {
    return update != null;
  }

  /** Fails if rows with these columns could not find the stored rows that they are to update. */
  public void requireUpdateKey(List<Field> given, String place) {
    for (String column : update == null ? List.<String>of() : update.key()) {
      if (given.stream().noneMatch(field -> field.name().equals(column))) {
        throw Failure.fatal(
            "%s has no %s, by which an upsert finds the rows of %s. Add it, or choose another unique key with --key."
                .formatted(place, column, name()));
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // Two tables' fields may be equal.
  public boolean owns(Field field) {
    return byName.get(field.name()) == field;
  }

  public Table table() {
    return table;
  }

  public String name() {
    return table.target().name();
  }

  public List<Field> fields() {
    return fields;
  }

  /**
   * The field of the column that has this name, or else this name but for its case; null if none.
   */
  public @Nullable Field column(String name) {
    Column column = table.column(new Identifier(name, true));
    return column == null ? null : byName.get(column.name());
  }

  /** The link by which rows of this table are nested in a row of the other; null if none. */
  public @Nullable Link linkTo(TargetTable parent) {
    for (Link link : table.links()) {
      if (link.parent().table().equals(parent.table.id())) {
        return link;
      }
    }
    return null;
  }

  /** Notes that other rows of the load state this key, and so cannot mean a generated one. */
  public void pointedToBy(Link link) {
    link.parent().columns().stream().filter(this::generates).forEach(pointedToByFiles::add);
  }

  /** Notes that some of its rows have others nested in them, by this link. */
  public void nestsBy(Link link) {
    inherited.addAll(link.parent().columns());
  }

  /** Whether the only rows of the load that point to this key are nested, and so are told it. */
  boolean onlyHandsDown(Column key) {
    return inherited.contains(key) && !pointedToByFiles.contains(key);
  }

  /** The keys that the database gives to a row that has none. */
  public List<Field> generatedKeys() {
    return generatedKeys;
  }

  /** The keys that the database could generate, but that each row must state. */
  public Set<Column> keysToState() {
    return pointedToByFiles;
  }

  /**
   * Whether this key may take spellings that differ in case or accents as one. It costs a query.
   */
  public boolean folds(KeySpace key) {
    return key.columns().stream()
        .filter(
            column ->
                column.type() == Column.Type.TEXT
                    || column.type() == Column.Type.PADDED_TEXT
                    || column.type() == Column.Type.OTHER)
        .anyMatch(column -> collations.folds(table.target(), column));
  }

  public boolean knows(String heading) {
    return !alike(heading).isEmpty();
  }

  /** The one column that a heading means; null if there is none, or it could mean several. */
  public @Nullable Field field(String heading) {
    Field exact = byName.get(heading);
    if (exact != null) {
      return exact;
    }
    List<Field> alike = alike(heading);
    if (alike.size() > 1) {
      alike =
          alike.stream().filter(field -> field.name().equalsIgnoreCase(heading.strip())).toList();
    }
    return alike.size() == 1 ? alike.get(0) : null;
  }

  private List<Field> alike(String heading) {
    List<Field> alike = byLooseName.get(loose(heading));
    String letters = alike == null ? letters(heading) : "";
    return alike != null
        ? alike
        : letters.isEmpty() ? List.of() : byLetters.getOrDefault(letters, List.of());
  }

  /** The columns of a file without a header. */
  public List<Field> positional() {
    return fields.stream()
        .filter(field -> field.column().positional())
        .filter(field -> field.column().filling() != Column.Filling.COMPUTED)
        .toList();
  }

  /** The columns without which no row can be stored. An update needs none. */
  public List<Field> required() {
    return fields.stream()
        .filter(field -> !field.column().nullable())
        .filter(field -> field.column().filling() == Column.Filling.NONE)
        .filter(field -> !table.has(TableTrait.TRIGGERS) && update == null)
        .toList();
  }

  /** Whether the column is a key that the database gives to a row that has none. */
  private boolean generates(Column column) {
    return column.identity()
        || table.triggerMayFill(column)
        || (column.filling() == Column.Filling.DEFAULT
            && !column.nullable()
            && table.identifies(column)
            && table.uniqueKeys().stream()
                .anyMatch(key -> key.space().columns().equals(List.of(column))));
  }

  public String columnNames() {
    return Terminal.shortened(
        fields.stream().map(Field::name).collect(Collectors.joining(", ")), 400);
  }

  /** The shape of rows that have a plain value for each of these fields. */
  public RowShape shape(List<Field> given) {
    return shapes.computeIfAbsent(
        given,
        same ->
            new RowShape(
                this,
                List.copyOf(given),
                given.stream().map(field -> placeholder(field.kind() == ValueKind.JSON)).toList(),
                List.of()));
  }

  /** The SQL of one parameter, which may be JSON text. */
  public String placeholder(boolean json) {
    return json ? dialect.jsonParameter() : "?";
  }

  /** Where the driver counts the rows that one source gives to this table. */
  public RowSource.Feed feed(String source) {
    RowSource.Feed known = feeds.get(source);
    return known != null
        ? known
        : feeds.computeIfAbsent(source, same -> new RowSource.Feed(source, update, keys()));
  }

  /** A nested row is known only with its parent, whose key may be a placeholder. */
  private List<List<String>> keys() {
    return nested
        ? List.of()
        : table.uniqueKeys().stream().map(key -> key.space().names()).toList();
  }

  /** Notes that some of its rows are nested in others. It comes before any of those is read. */
  public void nest() {
    nested = true;
  }

  /** The names of the inputs that have given it rows. */
  public List<String> inputs() {
    return feeds.keySet().stream().sorted().toList();
  }

  /**
   * The rows of all sources that were written and not dropped. A whole transaction's rollback is
   * not seen.
   */
  public long written() {
    return feeds.values().stream().mapToLong(RowSource.Feed::written).sum();
  }

  /**
   * The columns that some rows of a table give, and their INSERT. No other class spells one for
   * users' rows.
   */
  public static final class RowShape {
    private final TargetTable target;
    private final List<Field> fields;
    private final Field[] byPosition;
    private final List<String> keys;
    private final String sql;
    private final Map<String, Integer> positions = new HashMap<>();
    private final int[] selfFilling;

    /**
     * Spells the INSERT.
     *
     * @param placeholders each field's SQL, such as {@code ?}
     * @param keys the columns whose generated values the rows' sender wants to know
     */
    public RowShape(
        TargetTable target, List<Field> fields, List<String> placeholders, List<String> keys) {
      this(target, fields, placeholders, keys, null);
    }

    /** The same as an upsert. A row has that clause's parameters as one more value, at its end. */
    public RowShape(
        TargetTable target,
        List<Field> fields,
        List<String> placeholders,
        List<String> keys,
        @Nullable Upsert upsert) {
      this.target = target;
      this.fields = fields;
      this.byPosition = fields.toArray(new Field[0]);
      this.keys = keys;
      String table = target.dialect.quote(target.table().target());
      this.sql =
          upsert == null
              ? insert("INSERT INTO " + table, target, fields, placeholders)
              : insert(start(table, upsert), target, fields, placeholders)
                  + " "
                  + upsert.clause().sql();
      fields.forEach(field -> positions.put(field.name(), positions.size()));
      this.selfFilling =
          IntStream.range(0, fields.size())
              .filter(i -> target.generates(fields.get(i).column()))
              .toArray();
    }

    public TargetTable target() {
      return target;
    }

    public List<Field> fields() {
      return fields;
    }

    public Field field(int position) {
      return byPosition[position];
    }

    public List<String> keys() {
      return keys;
    }

    public String sql() {
      return sql;
    }

    /** -1 if the rows leave the column out. */
    public int position(Column column) {
      return positions.getOrDefault(column.name(), -1);
    }

    /** The same without keys that are NULL in these values, so that the database generates them. */
    public RowShape generatingKeys(@Nullable Object[] values) {
      List<Field> kept = null;
      for (int i = selfFilling.length - 1; i >= 0; i--) {
        if (values[selfFilling[i]] == null) {
          kept = kept == null ? new ArrayList<>(fields) : kept;
          kept.remove(selfFilling[i]);
        }
      }
      return kept == null ? this : target.shape(kept);
    }

    /** Whether rows of both shapes can be in one batch. */
    boolean sharesInsert(RowShape other) {
      return equals(other) || (sql.equals(other.sql) && keys.equals(other.keys));
    }

    private static String start(String table, Upsert upsert) {
      return ("INSERT " + upsert.modifier()).strip()
          + " INTO "
          + table
          + (upsert.alias().isEmpty() ? "" : " AS " + upsert.alias());
    }

    private static String insert(
        String start, TargetTable target, List<Field> fields, List<String> placeholders) {
      Dialect dialect = target.dialect;

      if (fields.isEmpty()) {
        // Not every database has DEFAULT VALUES, and where a row's keyword is NULL, that hides a
        // default.
        Column first = target.fields().get(0).column();
        String keyword = dialect.defaultKeyword();
        return keyword.equals("DEFAULT")
                || first.identity()
                || first.filling() == Column.Filling.NONE
            ? start + " (" + dialect.quote(first.name()) + ") VALUES (" + keyword + ")"
            : start + " DEFAULT VALUES";
      }
      boolean overriding =
          fields.stream()
              .anyMatch(field -> field.column().filling() == Column.Filling.IDENTITY_ALWAYS);
      return start
          + fields.stream()
              .map(field -> dialect.quote(field.name()))
              .collect(Collectors.joining(", ", " (", ")"))
          + (overriding ? " OVERRIDING SYSTEM VALUE" : "")
          + " VALUES ("
          + String.join(", ", placeholders)
          + ")";
    }
  }
}
