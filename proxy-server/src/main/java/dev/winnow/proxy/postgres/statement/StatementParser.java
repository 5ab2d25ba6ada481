package dev.winnow.proxy.postgres.statement;

import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.ParameterMarks;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.Words;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.rows.WireInsert;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells what the client's statements are. */
public final class StatementParser {
  /** Stands for a statement whose text the proxy has not seen, and which may write. */
  public static final ClientStatement UNKNOWN =
      new ClientStatement.Other(
          "", Recogniser.recognise("CALL", Syntax.of(), false), ClientStatement.Side.NONE, "");

  private static final int MAX_CACHED = 64;
  private static final int MAX_CACHED_LENGTH = 2_000;
  private static final int MAX_NAME_BYTES = 63;
  private static final Set<String> FOLLOWED = Set.of("EXECUTE", "DEALLOCATE", "RESET", "DISCARD");

  private record Key(String sql, TextRules textRules) {}

  private final Map<Key, ClientStatement> kept = new LinkedHashMap<>(16, 0.75f, true);

  /** Reads the statement of a Parse. */
  public ClientStatement prepared(String sql, TextRules textRules) {
    if (sql.length() > MAX_CACHED_LENGTH) {
      return withParameters(sql, textRules);
    }
    Key key = new Key(sql, textRules);
    ClientStatement command = kept.get(key);
    if (command == null) {
      if (kept.size() == MAX_CACHED) {
        kept.remove(kept.keySet().iterator().next());
      }
      command = withParameters(sql, textRules);
      kept.put(key, command);
    }
    return command;
  }

  /** Whether a Query's text must be taken statement by statement. */
  public static boolean needsSplitting(String sql, Recognised meaning) {
    if (meaning instanceof Recognised.PassThrough other) {
      return other.openings().size() > 1
          && (other.strictInserts() > 0
              || OptionStatements.mayConcern(sql)
              || other.openings().stream().anyMatch(words -> FOLLOWED.contains(verb(words))));
    }
    return meaning instanceof Recognised.Control control
        && control.action() == Recognised.Action.UNTRACEABLE;
  }

  /** Reads a text that has no parameters. */
  public static ClientStatement of(String sql, Recognised meaning, TextRules textRules) {
    if (meaning instanceof InsertText text) {
      return new ClientStatement.Insertion(sql, new WireInsert(text, textRules), List.of());
    }
    if (meaning instanceof Recognised.Control control) {
      return new ClientStatement.Control(sql, control);
    }
    Recognised.PassThrough other = (Recognised.PassThrough) meaning;
    boolean alone = other.openings().size() == 1;
    ClientStatement option = alone ? OptionStatements.read(sql, textRules.syntax()) : null;
    if (option != null) {
      return option;
    }
    if (other.effect() == Recognised.Effect.READ && !SideEffect.setsInQuery(sql)) {
      return ClientStatement.Read.INSTANCE;
    }
    String verb = alone ? verb(other.openings().get(0)) : "";
    if (verb.equals("COPY")) {
      ClientStatement.Other plain =
          new ClientStatement.Other(sql, meaning, ClientStatement.Side.COPIES, "");
      CopyStatement copy = CopyStatement.read(sql, textRules.syntax());
      return copy == null ? plain : new ClientStatement.Copy(plain, copy);
    }
    return FOLLOWED.contains(verb)
        ? followed(sql, meaning, textRules)
        : new ClientStatement.Other(sql, meaning, ClientStatement.Side.NONE, "");
  }

  private static ClientStatement withParameters(String sql, TextRules textRules) {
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
    return of(sql, Recogniser.recognise(sql, syntax, false), textRules);
  }

  private static ClientStatement followed(String sql, Recognised meaning, TextRules textRules) {
    Words words = new Words(sql, textRules.syntax());
    ClientStatement.Side side = ClientStatement.Side.NONE;
    if (words.take("RESET", "ALL")) {
      side = ClientStatement.Side.RESETS_ALL;
    } else if (words.take("DISCARD", "ALL")) {
      side = ClientStatement.Side.DISCARDS_ALL;
    } else if (words.take("EXECUTE")) {
      side = ClientStatement.Side.EXECUTES;
    } else if (words.take("DEALLOCATE", "PREPARE") || words.take("DEALLOCATE")) {
      side =
          words.take("ALL")
              ? ClientStatement.Side.DEALLOCATES_ALL
              : ClientStatement.Side.DEALLOCATES;
    }
    Identifier name = words.takeName();
    return new ClientStatement.Other(
        sql, meaning, side, name == null ? "" : onWire(name, textRules));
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

  public static String verb(List<String> opening) {
    return opening.isEmpty() ? "" : opening.get(0);
  }
}
