package dev.winnow.proxy.mysql.loaddata;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.mysql.backend.Charsets;
import dev.winnow.proxy.mysql.backend.Literals;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.rows.WireInsert;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.server.MemoryShare;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Makes the rows of an INSERT out of a file's records. */
public final class FileRows {
  private static final Set<String> WIDE = Set.of("ucs2", "utf16", "utf16le", "utf32");

  private final LoadDataStatement statement;
  private final Table table;
  private final List<LoadDataStatement.Target> targets;
  private final String charsetName;
  private final WireCharset charset;

  // For each parameter of the insert, the field that it takes.
  private final List<Integer> fields = new ArrayList<>();
  // The fields that go straight into columns of bytes, and of text.
  private final BitSet binary = new BitSet();
  private final BitSet textual = new BitSet();
  private final Set<String> filled = new HashSet<>();
  private final @Nullable WireInsert insert;
  private boolean fillsTwice;

  private FileRows(
      LoadDataStatement statement,
      Table table,
      String databaseCharset,
      SessionVariables variables,
      Dialect dialect) {
    this.statement = statement;
    this.table = table;
    this.targets = statement.targets().isEmpty() ? allColumns(table) : statement.targets();
    this.charsetName = Objects.requireNonNullElse(statement.charset(), databaseCharset);
    this.charset = Charsets.named(charsetName);
    Syntax syntax = variables.syntax();
    this.insert =
        Recogniser.recognise(insertText(syntax, dialect), syntax, true) instanceof InsertText text
                && text.parameterCount() == fields.size()
            ? new WireInsert(
                text, new TextRules(syntax, charset, true, TextRules.BinaryStrings.RAW))
            : null;
  }

  /** Null if no insert means the same, or if the file's characters are wider than a byte. */
  public static @Nullable FileRows of(
      LoadDataStatement statement,
      Table table,
      String databaseCharset,
      SessionVariables variables,
      Dialect dialect) {
    FileRows rows = new FileRows(statement, table, databaseCharset, variables, dialect);
    return rows.insert == null || rows.fillsTwice || WIDE.contains(rows.charsetName) ? null : rows;
  }

  public RecordReader reader(InputStream file, int maxRecordBytes, MemoryShare memory)
      throws IOException, DatabaseError {
    RecordReader reader =
        new RecordReader(file, statement.format(), charset, targets.size(), maxRecordBytes, memory);
    int last = targets.size() - 1;
    reader.begin(
        charsetName.startsWith("utf8") && !binary.get(0),
        last >= 0 && (textual.get(last) || binary.get(last)));
    return reader;
  }

  /** Whether the table has an identity column, and the file leaves it to the server. */
  public boolean generatesKeys() {
    Column identity = table.identity();
    return identity != null && !filled.contains(identity.name().toLowerCase(Locale.ROOT));
  }

  /** The row for the record of this number, from 1. */
  public WireRow row(RowSource.Feed feed, RecordReader.FileRecord record, long number) {
    List<Parameter> parameters = new ArrayList<>(fields.size());
    List<RowSource.Flaw> flaws = new ArrayList<>(0);
    for (int field : fields) {
      byte[] bytes = field < record.fields().size() ? record.fields().get(field) : null;
      Parameter parameter =
          bytes == null ? Parameter.own(null) : parameter(bytes, binary.get(field));
      if (textual.get(field) && parameter.value() instanceof String value && isBroken(value)) {
        flaws.add(
            new RowSource.Flaw(
                ErrorCode.BAD_VALUE.name(),
                parameters.size(),
                "the field is not valid " + charsetName + "; name the file's CHARACTER SET"));
      }
      parameters.add(parameter);
    }
    byte[] raw = record.raw();
    if (raw != null) {
      flaws.add(new RowSource.Flaw(ErrorCode.MALFORMED_RECORD.name(), -1, record.fault()));
    }
    RowSource source =
        new RowSource(feed, number, record.line(), raw == null ? null : charset.decode(raw), flaws);
    return Objects.requireNonNull(insert).rows(parameters).get(0).from(source);
  }

  /** Broken text goes as bytes, which a column may take, though the parser would refuse it. */
  private Parameter parameter(byte[] bytes, boolean forBinaryColumn) {
    String value = charset.decode(bytes);
    String as =
        forBinaryColumn || isBroken(value)
            ? "binary"
            : charsetName.startsWith("utf8") ? "utf8mb4" : charsetName;
    byte[] literal = Literals.string(as, bytes).getBytes(StandardCharsets.US_ASCII);
    return new Parameter(Literals.SPELLED, false, literal, value);
  }

  /** In other sets the server knows characters that Java does not, so it must judge. */
  private boolean isBroken(String value) {
    return charsetName.startsWith("utf8") && !WireCharset.isText(value);
  }

  private String insertText(Syntax syntax, Dialect dialect) {
    StringJoiner columns = new StringJoiner(", ", " (", ")");
    StringJoiner values = new StringJoiner(", ", " VALUES (", ")");
    for (int i = 0; i < targets.size(); i++) {
      Column column = targets.get(i).variable() ? null : table.column(targets.get(i).name());
      // The server passes over a field for a generated column.
      if (column != null && column.filling() != Column.Filling.COMPUTED) {
        binary.set(i, column.type() == Column.Type.BINARY);
        textual.set(
            i, column.type() == Column.Type.TEXT || column.type() == Column.Type.PADDED_TEXT);
        columns.add(fill(targets.get(i).name(), dialect));
        values.add("?");
        fields.add(i);
      }
    }
    for (LoadDataStatement.Assignment assignment : statement.assignments()) {
      columns.add(fill(assignment.column(), dialect));
      values.add(withFields(assignment.expression(), syntax));
    }
    return "INSERT INTO " + statement.tableText() + columns + values;
  }

  private String fill(Identifier column, Dialect dialect) {
    fillsTwice |= !filled.add(column.text().toLowerCase(Locale.ROOT));
    return dialect.quote(column.text());
  }

  /** The expression with a parameter for each variable that a field sets. */
  private String withFields(String expression, Syntax syntax) {
    Cursor cursor = new Cursor(expression, syntax);
    StringBuilder text = new StringBuilder();
    int copied = 0;
    while (!cursor.done()) {
      int from = cursor.offset();
      int start = cursor.index();
      String variable = UserVariables.take(cursor);
      int field = variable == null ? -1 : fieldOf(variable);
      if (field >= 0) {
        text.append(expression, copied, from).append("?");
        copied = from + cursor.textSince(start).length();
        fields.add(field);
      } else if (variable == null) {
        cursor.takeToken();
      }
    }
    return text.append(expression, copied, expression.length()).toString();
  }

  private int fieldOf(String variable) {
    for (int i = targets.size() - 1; i >= 0; i--) {
      if (targets.get(i).variable() && targets.get(i).name().text().equalsIgnoreCase(variable)) {
        return i;
      }
    }
    return -1;
  }

  private static List<LoadDataStatement.Target> allColumns(Table table) {
    return table.facts().columns().stream()
        .filter(Column::positional)
        .map(column -> new LoadDataStatement.Target(new Identifier(column.name(), true), false))
        .toList();
  }
}
