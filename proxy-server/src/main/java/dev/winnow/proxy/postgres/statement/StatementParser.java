package dev.winnow.proxy.postgres.statement;

import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.ParameterMarks;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.postgres.statement.ClientStatement.Forwarded;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.rows.WireInsert;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells what the client's statements are. It remembers the short ones that were prepared last. */
public final class StatementParser {
  private static final int MAX_CACHED = 64;
  private static final int MAX_CACHED_LENGTH = 2_000;
  private static final int MAX_NAME_BYTES = 63;

  private record Key(String sql, TextRules textRules) {}

  private final Dialect dialect;
  private final Map<Key, ClientStatement> cache = new LinkedHashMap<>(16, 0.75f, true);

  public StatementParser(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Reads the statement of a Parse. */
  public ClientStatement prepared(String sql, TextRules textRules) {
    if (sql.length() > MAX_CACHED_LENGTH) {
      return withParameters(sql, textRules);
    }
    ClientStatement statement =
        cache.computeIfAbsent(new Key(sql, textRules), key -> withParameters(sql, textRules));
    if (cache.size() > MAX_CACHED) {
      cache.remove(cache.keySet().iterator().next());
    }
    return statement;
  }

  /** Whether a Query's text must be taken statement by statement. */
  public static boolean needsSplitting(String sql, Recognised meaning) {
    if (meaning instanceof Recognised.PassThrough other) {
      return other.openings().size() > 1
          && (other.strictInserts() > 0
              || OptionStatements.mayConcern(sql)
              || hasVerb(other, "EXECUTE", "DEALLOCATE", "RESET", "DISCARD"));
    }
    return meaning instanceof Recognised.Control control
        && control.action() == Recognised.Action.UNTRACEABLE;
  }

  /** Reads a text that has no parameters. */
  public ClientStatement literal(String sql, Recognised meaning, TextRules textRules) {
    if (meaning instanceof InsertText text) {
      return new ClientStatement.Insertion(sql, new WireInsert(text, textRules), List.of());
    }
    Command command = Command.of(sql, meaning, dialect);
    if (meaning instanceof Recognised.Control control) {
      return new ClientStatement.Control(command, control);
    }
    Recognised.PassThrough other = (Recognised.PassThrough) meaning;
    boolean alone = other.openings().size() == 1;
    ClientStatement option = alone ? OptionStatements.read(sql, textRules.syntax()) : null;
    if (option != null || command.plainRead()) {
      return option == null ? new Forwarded(command, Forwarded.Kind.OTHER, "", List.of()) : option;
    }
    List<Integer> settings =
        command.has(SideEffect.SETS_BY_FUNCTION)
            ? OptionStatements.settingParameters(sql, textRules.syntax())
            : List.of();
    if (alone && hasVerb(other, "COPY")) {
      Forwarded plain = new Forwarded(command, Forwarded.Kind.COPY, "", settings);
      return CopyReader.takesData(sql, textRules.syntax())
          ? new ClientStatement.Copy(plain, CopyReader.read(sql, textRules.syntax()))
          : plain;
    }
    if (alone && hasVerb(other, "EXECUTE", "DEALLOCATE", "RESET", "DISCARD")) {
      Cursor cursor = new Cursor(sql, textRules.syntax());
      Forwarded.Kind kind = takeKind(cursor);
      Identifier name = hasVerb(other, "EXECUTE", "DEALLOCATE") ? cursor.takeName() : null;
      return new Forwarded(command, kind, name == null ? "" : onWire(name, textRules), settings);
    }
    return new Forwarded(
        command,
        hasVerb(other, "DO", "CALL") ? Forwarded.Kind.ROUTINE : Forwarded.Kind.OTHER,
        "",
        settings);
  }

  private ClientStatement withParameters(String sql, TextRules textRules) {
    Syntax syntax = textRules.syntax();
    if (sql.indexOf('$') >= 0) {
      ParameterMarks.Questioned marked = ParameterMarks.questioned(sql, syntax);
      if (!marked.sources().isEmpty()
          && Recogniser.recognise(marked.sql(), syntax, true) instanceof InsertText text) {
        TextRules prepared =
            new TextRules(syntax, textRules.charset(), true, textRules.binaryStrings());
        return new ClientStatement.Insertion(sql, new WireInsert(text, prepared), marked.sources());
      }
    }
    return literal(sql, Recogniser.recognise(sql, syntax, false), textRules);
  }

  private static Forwarded.Kind takeKind(Cursor cursor) {
    if (cursor.take("RESET", "ALL")) {
      return Forwarded.Kind.RESET_ALL;
    }
    if (cursor.take("DISCARD", "ALL")) {
      return Forwarded.Kind.DISCARD_ALL;
    }
    if (cursor.take("DEALLOCATE", "PREPARE") || cursor.take("DEALLOCATE")) {
      return cursor.take("ALL") ? Forwarded.Kind.DEALLOCATE_ALL : Forwarded.Kind.DEALLOCATE;
    }
    cursor.take("EXECUTE");
    return Forwarded.Kind.OTHER;
  }

  /** A statement's name as a Parse gives it. */
  private static String onWire(Identifier name, TextRules textRules) {
    byte[] bytes = textRules.charset().encode(name.text());
    for (int i = 0; i < bytes.length && !name.quoted(); i++) {
      bytes[i] = bytes[i] >= 'A' && bytes[i] <= 'Z' ? (byte) (bytes[i] | ' ') : bytes[i];
    }
    return new String(
        bytes, 0, Math.min(bytes.length, MAX_NAME_BYTES), StandardCharsets.ISO_8859_1);
  }

  private static boolean hasVerb(Recognised.PassThrough text, String... verbs) {
    return text.openings().stream()
        .anyMatch(words -> !words.isEmpty() && Arrays.asList(verbs).contains(words.get(0)));
  }
}
