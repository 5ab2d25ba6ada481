package dev.winnow.proxy.postgres.extended;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.proxy.postgres.ClientSession;
import dev.winnow.proxy.postgres.execution.NamedStatement;
import dev.winnow.proxy.postgres.execution.Portal;
import dev.winnow.proxy.postgres.message.ClientMessages;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.OptionStatements;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.text.WireCharset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Makes a portal of a statement and the values of a Bind. */
final class Binding {
  private final ClientSession session;
  private final NamedStatement statement;
  private final ClientStatement command;
  private final ClientMessages.Bind bind;

  Binding(ClientSession session, NamedStatement statement, ClientMessages.Bind bind) {
    this.session = session;
    this.statement = statement;
    this.command = statement.command();
    this.bind = bind;
  }

  Portal portal() throws DatabaseError {
    List<WireRow> rows = List.of();
    RowDescription shape = null;
    if (command instanceof ClientStatement.Insertion insertion) {
      check(parameterCount(insertion));
      rows = insertion.insert().rows(parameters(insertion));
      // Text needs no shape until somebody asks for it.
      if (statement.intercepted
          && (statement.description != null || !bind.results().codes().isEmpty())) {
        shape = session.extended.shape(statement);
      }
    } else if (command instanceof ClientStatement.Other other && !statement.intercepted) {
      refuseOptionByFunction(other);
    } else if (statement.intercepted) {
      check(statement.declared.size());
      shape = session.extended.shape(statement);
    }
    if (shape != null && !bind.results().fit(shape.width())) {
      throw DatabaseError.own(
          "08P01", "The Bind's result formats do not fit the statement's columns.");
    }
    Portal portal =
        new Portal(command, statement.intercepted, statement.declared, rows, bind.results());
    portal.shape = shape;
    return portal;
  }

  private int parameterCount(ClientStatement.Insertion insertion) {
    int count = statement.declared.size();
    for (int source : insertion.sources()) {
      count = Math.max(count, source + 1);
    }
    return count;
  }

  private void check(int required) throws DatabaseError {
    int supplied = bind.values().size();
    if (supplied != required) {
      throw DatabaseError.own(
          "08P01",
          "bind message supplies %d parameters, but prepared statement \"%s\" requires %d"
              .formatted(supplied, bind.statement(), required));
    }
    if (!bind.formats().fit(supplied)) {
      throw DatabaseError.own("08P01", "The Bind's formats do not fit its parameters.");
    }
  }

  private List<Parameter> parameters(ClientStatement.Insertion insertion) throws DatabaseError {
    WireCharset charset = session.wire.charset();
    List<Integer> sources = insertion.sources();
    boolean repeats = sources.size() != bind.values().size();
    List<Parameter> parameters = new ArrayList<>(sources.size());
    for (int source : sources) {
      byte[] bytes = bind.values().get(source);
      boolean binary = bind.formats().binary(source);
      int type = source < statement.declared.size() ? statement.declared.get(source) : 0;
      // Text that stands in one place is given the same type there in any statement.
      if (type == 0 && (binary || repeats)) {
        type = session.extended.description(statement).types().get(source);
      }
      int readAs = binary ? session.descriptions.baseType(type) : type;
      Object value = bytes == null ? null : Values.decode(readAs, binary, bytes, charset);
      parameters.add(new Parameter(type, binary, bytes, value));
    }
    return parameters;
  }

  private void refuseOptionByFunction(ClientStatement.Other other) throws DatabaseError {
    if (bind.values().isEmpty() || !SideEffect.setsInQuery(other.sql())) {
      return;
    }
    for (int index : OptionStatements.settingParameters(other.sql())) {
      byte[] name = index < bind.values().size() ? bind.values().get(index) : null;
      if (name != null
          && OptionStatements.isOption(new String(name, StandardCharsets.ISO_8859_1))) {
        throw DatabaseError.own(SqlStates.CONFIGURATION, OptionStatements.BY_FUNCTION);
      }
    }
  }
}
