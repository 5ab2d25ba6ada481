package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.binding.RecordedValues;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.sql.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One tuple of one execution of an INSERT. */
public final class JdbcRow implements Row {
  private static final int OWN_BYTES = 80;

  final InsertForm form;
  final int tuple;

  /** All the execution's bound parameters. Rows that share the array share the statement. */
  final Object[] parameters;

  final @Nullable Pins pins;
  private final @Nullable RowSource source;

  JdbcRow(
      InsertForm form,
      int tuple,
      Object[] parameters,
      @Nullable Pins pins,
      @Nullable RowSource source) {
    this.form = form;
    this.tuple = tuple;
    this.parameters = parameters;
    this.pins = pins;
    this.source = source;
  }

  /** The same row, as read from a file. */
  public JdbcRow from(RowSource place) {
    return new JdbcRow(form, tuple, parameters, pins, place);
  }

  @Override
  public @Nullable RowSource source() {
    return source;
  }

  @Override
  public InsertForm insert() {
    return form;
  }

  @Override
  public int width() {
    return form.values(tuple).length;
  }

  @Override
  public @Nullable Object value(int position) {
    return value(form.values(tuple)[position], false);
  }

  @Override
  public @Nullable Object recorded(int position) {
    ValueText text = form.values(tuple)[position];
    Object value = value(text, true);
    if (value != null && source != null && source.unread(position)) {
      return new Typed(value, RowSource.UNREAD, "");
    }
    return value == null || text.form() == ValueText.Form.EXPRESSION
        ? value
        : RecordedCasts.noted(value, text.text());
  }

  private @Nullable Object value(ValueText value, boolean recorded) {
    return switch (value.form()) {
      case PARAMETER -> parameter(value.firstParameter(), recorded);
      case LITERAL -> value.literal();
      case DEFAULT -> Keyword.DEFAULT;
      case EXPRESSION -> {
        List<@Nullable Object> plain = new ArrayList<>();
        for (int i = 0; i < value.parameterCount(); i++) {
          plain.add(parameter(value.firstParameter() + i, recorded));
        }
        yield new Expression(value.text(), plain);
      }
    };
  }

  private @Nullable Object parameter(int index, boolean recorded) {
    return recorded ? RecordedValues.of(parameters[index]) : BoundValues.plain(parameters[index]);
  }

  @Override
  public boolean computed() {
    return form.computed(tuple);
  }

  @Override
  public boolean verbatim() {
    Tuple text = text();
    for (int i = 0; i < text.parameterCount(); i++) {
      if (!BoundValues.verbatim(parameters[text.firstParameter() + i])) {
        return false;
      }
    }
    return !computed();
  }

  boolean streams() {
    for (Object bound : parameters) {
      if (BoundValues.streams(bound)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean constant(int position) {
    return form.values(tuple)[position].parameterCount() == 0;
  }

  @Override
  public boolean sameStatement(Row other) {
    return other instanceof JdbcRow row && row.parameters == parameters;
  }

  @Override
  public boolean oneOfSeveral() {
    return form.rowCount() > 1;
  }

  @Override
  public Row with(Pins fixed) {
    return new JdbcRow(form, tuple, parameters, fixed, source);
  }

  @Override
  public int weight() {
    Tuple text = text();
    long bytes = OWN_BYTES;
    for (int i = 0; i < text.parameterCount(); i++) {
      bytes += BoundValues.weight(parameters[text.firstParameter() + i]);
    }
    if (source != null) {
      bytes += OWN_BYTES + BoundValues.weight(source.raw());
    }
    if (!form.template()) {
      // The row keeps its share of a statement's text and of all that was read from it.
      bytes += 8L * form.text().sql().length() / form.rowCount() + (long) OWN_BYTES * width();
    }
    return (int) Math.min(Integer.MAX_VALUE / 2, bytes);
  }

  Tuple text() {
    return form.text().tuples().get(tuple);
  }

  /** The parameters that follow the statement's last row. */
  List<Object> tailParameters() {
    return Arrays.asList(parameters)
        .subList(parameters.length - form.text().tailParameterCount(), parameters.length);
  }
}
