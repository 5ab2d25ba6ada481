package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.InsertShape;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.proxy.postgres.copy.format.BinaryFieldReader;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import dev.winnow.proxy.postgres.copy.format.CsvFieldReader;
import dev.winnow.proxy.postgres.copy.format.DataEncoding;
import dev.winnow.proxy.postgres.copy.format.FieldReader;
import dev.winnow.proxy.postgres.copy.format.TextFieldReader;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the rows of one COPY have in common. */
final class CopyShape implements InsertShape {
  private final List<Identifier> table;
  private final List<Identifier> columns;
  final List<CopyTarget.Slot> slots;
  final boolean binary;
  final FieldReader fields;

  /** The session's time zone; null if Java has none by its name. */
  final @Nullable ZoneId zone;

  CopyShape(
      List<Identifier> table,
      List<CopyTarget.Slot> slots,
      CopyOptions options,
      DataEncoding encoding,
      @Nullable ZoneId zone) {
    List<String> names = slots.stream().map(CopyTarget.Slot::name).toList();
    this.table = table;
    this.columns = names.stream().map(name -> new Identifier(name, true)).toList();
    this.slots = slots;
    this.binary = options.format() == CopyOptions.Format.BINARY;
    this.zone = zone;
    this.fields =
        switch (options.format()) {
          case TEXT -> new TextFieldReader(options, names, encoding);
          case CSV -> new CsvFieldReader(options, names, encoding);
          case BINARY -> new BinaryFieldReader(encoding.data());
        };
  }

  @Override
  public List<Identifier> table() {
    return table;
  }

  @Override
  public List<Identifier> columns() {
    return columns;
  }

  @Override
  public boolean upsert() {
    return false;
  }

  @Override
  public boolean ignoresIdentityValues() {
    return false;
  }

  @Override
  public boolean returnsRows() {
    return false;
  }

  @Override
  public boolean mayReturn(Column column) {
    return false;
  }

  @Override
  public boolean template() {
    return false;
  }
}
