package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.postgres.backend.OwnStatements;
import dev.winnow.proxy.postgres.message.FrontendMessages;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.statement.OptionStatements;
import dev.winnow.proxy.postgres.statement.StatementParser;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.rows.WireRow;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that the client has prepared, from which each Bind makes a portal. */
public final class ParsedStatement {
  private final StatementParser parser;
  private final String sql;
  private final TextRules textRules;
  // The types that the client gave its parameters, 0 where it left one to the server.
  private final List<Integer> declared;
  private final boolean intercepted;
  // What is read from a long text is many times its size.
  private SoftReference<ClientStatement> statement;
  private boolean onServer;
  // It holds for as long as the statement lives, as it would on the server.
  private StatementDescriber.@Nullable Description description;

  public ParsedStatement(
      StatementParser parser,
      String sql,
      TextRules textRules,
      ClientStatement statement,
      List<Integer> declared,
      boolean intercepted) {
    this.parser = parser;
    this.sql = sql;
    this.textRules = textRules;
    this.statement = new SoftReference<>(statement);
    this.declared = declared;
    this.intercepted = intercepted;
    this.onServer = !intercepted;
  }

  public String sql() {
    return sql;
  }

  /** The rules under which its text was read. */
  public TextRules textRules() {
    return textRules;
  }

  /** Whether the proxy answers for it. If not, its messages go to the server. */
  public boolean intercepted() {
    return intercepted;
  }

  /** Whether the server has it under the client's name. */
  public boolean onServer() {
    return onServer;
  }

  public ClientStatement statement() {
    ClientStatement read = statement.get();
    if (read == null) {
      read = parser.prepared(sql, textRules);
      statement = new SoftReference<>(read);
    }
    return read;
  }

  /** The types of its parameters, and its result's shape. */
  public StatementDescriber.Description describe(StatementDescriber describer)
      throws DatabaseError {
    if (description == null) {
      ClientStatement read = statement();
      description =
          read instanceof ClientStatement.Insertion insertion
              ? describer.of(insertion, declared)
              : new StatementDescriber.Description(
                  declared, read instanceof ClientStatement.ShowOption show ? show.shape() : null);
    }
    return description;
  }

  public Portal bind(FrontendMessages.Bind bind, StatementDescriber describer)
      throws DatabaseError {
    ClientStatement read = statement();
    List<WireRow> rows = List.of();
    RowDescription shape = null;
    if (read instanceof ClientStatement.Insertion insertion) {
      int count = declared.size();
      for (int source : insertion.sources()) {
        count = Math.max(count, source + 1);
      }
      check(bind, count);
      rows = insertion.insert().rows(parameters(insertion, bind, describer));
      // Text needs no shape until somebody asks for it.
      if (intercepted && description != null) {
        shape = description.shape();
      } else if (intercepted && !bind.results().codes().isEmpty()) {
        shape = describer.shape(insertion, declared);
      }
    } else if (intercepted) {
      check(bind, declared.size());
      shape = describe(describer).shape();
    } else if (read instanceof ClientStatement.Forwarded forwarded) {
      OptionStatements.checkSettings(forwarded.settingParameters(), bind.values());
    }
    if (shape != null && !bind.results().fit(shape.width())) {
      throw DatabaseError.own(
          "08P01", "The Bind's result formats do not fit the statement's columns.");
    }
    return new Portal(read, intercepted, declared, rows, bind.results(), shape);
  }

  /** A parameter as the client has typed it; null if it is NULL, or missing. */
  public @Nullable Object value(
      int index, FrontendMessages.Bind bind, StatementDescriber describer) {
    int supplied = bind.values().size();
    byte[] bytes =
        index < supplied && bind.formats().fit(supplied) ? bind.values().get(index) : null;
    int type = index < declared.size() ? declared.get(index) : 0;
    return bytes == null
        ? null
        : Values.decode(type, bind.formats().binary(index), bytes, describer.charset());
  }

  /** Comes before a message that needs it as the server's unnamed statement. */
  public void restoreUnnamed(OwnStatements server) throws IOException {
    if (server.tookUnnamed()) {
      server.restoreUnnamed(sql, declared);
    }
  }

  void prepareOnServer(OwnStatements server, String name) throws DatabaseError {
    server.prepare(name, sql, declared);
    onServer = true;
  }

  long weight() {
    return sql.length() + (long) Integer.BYTES * declared.size();
  }

  private static void check(FrontendMessages.Bind bind, int required) throws DatabaseError {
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

  private List<Parameter> parameters(
      ClientStatement.Insertion insertion, FrontendMessages.Bind bind, StatementDescriber describer)
      throws DatabaseError {
    List<Integer> sources = insertion.sources();
    WireCharset charset = describer.charset();
    boolean repeats = sources.size() != bind.values().size();
    List<Parameter> parameters = new ArrayList<>(sources.size());
    for (int source : sources) {
      byte[] bytes = bind.values().get(source);
      boolean binary = bind.formats().binary(source);
      int type = source < declared.size() ? declared.get(source) : 0;
      // Text that stands in one place is given the same type there in any statement.
      if (type == 0 && (binary || repeats)) {
        type = describe(describer).types().get(source);
      }
      int readAs = binary ? describer.baseType(type) : type;
      // An array that is unnested is read element by element.
      boolean unnested = insertion.insert().text().bindsArray(parameters.size());
      Object value =
          bytes == null || unnested ? null : Values.decode(readAs, binary, bytes, charset);
      parameters.add(new Parameter(type, binary, bytes, value));
    }
    return parameters;
  }
}
