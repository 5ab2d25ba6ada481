package dev.winnow.cli.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.AmbiguousValue;
import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.convert.Conventions;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.convert.UnconvertibleValue;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTable.RowShape;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.ValueKind;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A row while its values are converted. */
public final class RowBuilder {
  private final RowShape shape;
  private final CellReader cells;
  private final RowSource.Feed feed;
  private final long record;
  private final long line;
  private final @Nullable Object[] values;
  private List<RowSource.Flaw> flaws = List.of();
  private @Nullable String raw;
  private @Nullable String spelled;

  public RowBuilder(RowShape shape, CellReader cells, String file, long record, long line) {
    this.shape = shape;
    this.cells = cells;
    this.feed = shape.target().feed(file);
    this.record = record;
    this.line = line;
    this.values = new Object[shape.fields().size()];
  }

  /** Marks the record as one whose values are a guess. That comes before any is set. */
  public void malformed(String why, String text) {
    raw = text;
    flaw(ErrorCode.MALFORMED_RECORD, -1, why);
  }

  /** Keeps the record's text, so that a reject can show its cells as the file spells them. */
  void spelled(@Nullable String text) {
    spelled = text;
  }

  /** Converts a cell, unless it stands for NULL. */
  public void set(int position, String cell, Records.Form form, FileSettings settings) {
    Field field = shape.field(position);
    boolean text = field.kind() == ValueKind.TEXT;
    switch (form) {
      case BARE, STRING, QUOTED -> {
        String own = text && settings.trim() ? Conventions.bare(cell) : cell;
        if (!settings.isNull(text ? own : Conventions.bare(own), text ? form : null)) {
          set(position, own, false);
        }
      }
      case LITERAL -> set(position, cell, true);
      case JSON -> set(position, field.array() ? ArrayText.of(cell) : cell, false);
      case BYTES -> setBytes(position, field, cell);
      case ROUNDED -> {
        if (field.kind() == ValueKind.FLOAT) {
          set(position, cell, true);
        } else {
          refuse(position, cell, "has lost its last digits, as long numbers do in a spreadsheet");
        }
      }
      case ERROR -> {
        if (!settings.nulls().contains(cell)) {
          refuse(
              position,
              cell,
              "is an error of the spreadsheet's, or a formula that it has not worked out");
        }
      }
      case NULL -> {}
    }
  }

  /** Fills the columns that have the same value in all rows. */
  public void setConstants(Columns columns) {
    if (!columns.constants().isEmpty()) {
      columns
          .constants()
          .forEach(
              (field, text) -> {
                if (!text.isEmpty()) {
                  set(shape.position(field.column()), text, true);
                }
              });
    }
  }

  /** Some programs keep text and UUIDs as bytes. */
  private void setBytes(int position, Field field, String hex) {
    if (field.kind() == ValueKind.BINARY) {
      set(position, hex, false);
      return;
    }
    ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex(hex, 2, hex.length()));
    try {
      boolean uuid = field.kind() == ValueKind.UUID && bytes.remaining() == 2 * Long.BYTES;
      set(
          position,
          uuid
              ? new UUID(bytes.getLong(), bytes.getLong()).toString()
              : UTF_8.newDecoder().decode(bytes).toString(),
          false);
    } catch (CharacterCodingException noText) {
      refuse(position, hex, "is bytes that are no text in UTF-8");
    }
  }

  private void refuse(int position, String text, String why) {
    values[position] = text;
    flaw(ErrorCode.BAD_VALUE, position, shape.fields().get(position).name() + " " + why);
  }

  private void set(int position, String text, boolean literal) {
    Field field = shape.field(position);
    try {
      values[position] = cells.value(field, text, literal);
    } catch (UnconvertibleValue why) {
      values[position] = text;
      flaw(why.code(), position, field.name() + " " + why.getMessage());
    } catch (AmbiguousValue ambiguity) {
      if (raw == null) {
        // The message may end up in a log, so it has the place and not the value.
        throw Failure.fatal(
            "%s, line %d: the value of %s %s"
                .formatted(feed.file(), line, field.name(), ambiguity.getMessage()));
      }
      refuse(position, text, "can be read in two ways");
    }
  }

  public @Nullable Object get(int position) {
    return values[position];
  }

  /** Sets a value that is converted already. */
  public void put(int position, @Nullable Object value) {
    values[position] = value;
  }

  public void flaw(ErrorCode code, int position, String description) {
    flaws = new ArrayList<>(flaws);
    flaws.add(new RowSource.Flaw(code.name(), position, description));
  }

  TargetTable target() {
    return shape.target();
  }

  boolean lacks(Field key) {
    int position = shape.position(key.column());
    return position < 0 || values[position] == null;
  }

  void refuseWithout(Field key, String why) {
    flaw(ErrorCode.NULL_VALUE, -1, key.name() + TargetTable.NOT_GENERATED + why);
  }

  public InputRow row(int weight, List<InputRow> children) {
    RowShape sent = shape.generatingKeys(values);
    if (sent.equals(shape)) {
      return new InputRow(
          shape, values, new RowSource(feed, record, line, raw, flaws, spelled), children, weight);
    }
    @Nullable Object[] kept = new Object[sent.fields().size()];
    Arrays.setAll(kept, i -> values[shape.position(sent.fields().get(i).column())]);
    List<RowSource.Flaw> moved = new ArrayList<>(0);
    for (RowSource.Flaw flaw : flaws) {
      int at = flaw.position();
      int position = at < 0 ? at : sent.position(shape.fields().get(at).column());
      moved.add(new RowSource.Flaw(flaw.code(), position, flaw.description()));
    }
    return new InputRow(
        sent, kept, new RowSource(feed, record, line, raw, moved, spelled), children, weight);
  }
}
