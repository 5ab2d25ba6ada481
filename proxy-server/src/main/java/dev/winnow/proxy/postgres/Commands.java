package dev.winnow.proxy.postgres;

import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.ParameterMarks;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.Words;
import dev.winnow.proxy.postgres.copy.CopyStatement;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.rows.WireInsert;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells what the client's statements are. */
final class Commands {
  /** Stands for a statement whose text the proxy has not seen, and which may write. */
  static final Command UNKNOWN =
      new Command.Other(
          "", Recogniser.recognise("CALL", Syntax.of(), false), Command.Side.NONE, "");

  private static final int MAX_KEPT = 64;
  private static final int LONGEST_KEPT = 2_000;
  private static final int LONGEST_NAME_BYTES = 63;
  private static final Set<String> FOLLOWED = Set.of("EXECUTE", "DEALLOCATE", "RESET", "DISCARD");

  private record Key(String sql, TextRules textRules) {}

  private final Map<Key, Command> kept = new LinkedHashMap<>(16, 0.75f, true);

  /** Reads the statement of a Parse. */
  Command prepared(String sql, TextRules textRules) {
    if (sql.length() > LONGEST_KEPT) {
      return withParameters(sql, textRules);
    }
    Key key = new Key(sql, textRules);
    Command command = kept.get(key);
    if (command == null) {
      if (kept.size() == MAX_KEPT) {
        kept.remove(kept.keySet().iterator().next());
      }
      command = withParameters(sql, textRules);
      kept.put(key, command);
    }
    return command;
  }

  /** Whether a Query's text must be taken statement by statement. */
  static boolean needsSplitting(String sql, Recognised meaning) {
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
  static Command of(String sql, Recognised meaning, TextRules textRules) {
    if (meaning instanceof InsertText text) {
      return new Command.Insertion(sql, new WireInsert(text, textRules), List.of());
    }
    if (meaning instanceof Recognised.Control control) {
      return new Command.Control(sql, control);
    }
    Recognised.PassThrough other = (Recognised.PassThrough) meaning;
    boolean alone = other.openings().size() == 1;
    Command option = alone ? OptionStatements.read(sql, textRules.syntax()) : null;
    if (option != null) {
      return option;
    }
    if (other.effect() == Recognised.Effect.READ && !SideEffect.setsInQuery(sql)) {
      return Command.Read.INSTANCE;
    }
    String verb = alone ? verb(other.openings().get(0)) : "";
    if (verb.equals("COPY")) {
      Command.Other plain = new Command.Other(sql, meaning, Command.Side.COPIES, "");
      CopyStatement copy = CopyStatement.read(sql, textRules.syntax());
      return copy == null ? plain : new Command.Copy(plain, copy);
    }
    return FOLLOWED.contains(verb)
        ? followed(sql, meaning, textRules)
        : new Command.Other(sql, meaning, Command.Side.NONE, "");
  }

  private static Command withParameters(String sql, TextRules textRules) {
    Syntax syntax = textRules.syntax();
    if (sql.indexOf('$') >= 0) {
      ParameterMarks.Questioned marked = ParameterMarks.questioned(sql, syntax);
      if (!marked.sources().isEmpty()
          && Recogniser.recognise(marked.sql(), syntax, true) instanceof InsertText text) {
        TextRules prepared =
            new TextRules(syntax, textRules.charset(), true, textRules.binaryStrings());
        return new Command.Insertion(sql, new WireInsert(text, prepared), marked.sources());
      }
    }
    return of(sql, Recogniser.recognise(sql, syntax, false), textRules);
  }

  private static Command followed(String sql, Recognised meaning, TextRules textRules) {
    Words words = new Words(sql, textRules.syntax());
    Command.Side side = Command.Side.NONE;
    if (words.take("RESET", "ALL")) {
      side = Command.Side.RESETS_ALL;
    } else if (words.take("DISCARD", "ALL")) {
      side = Command.Side.DISCARDS_ALL;
    } else if (words.take("EXECUTE")) {
      side = Command.Side.EXECUTES;
    } else if (words.take("DEALLOCATE", "PREPARE") || words.take("DEALLOCATE")) {
      side = words.take("ALL") ? Command.Side.DEALLOCATES_ALL : Command.Side.DEALLOCATES;
    }
    Identifier name = words.takeName();
    return new Command.Other(sql, meaning, side, name == null ? "" : onWire(name, textRules));
  }

  /** A statement's name as a Parse gives it. */
  private static String onWire(Identifier name, TextRules textRules) {
    byte[] bytes = textRules.charset().encode(name.text());
    for (int i = 0; i < bytes.length && !name.quoted(); i++) {
      bytes[i] = bytes[i] >= 'A' && bytes[i] <= 'Z' ? (byte) (bytes[i] | ' ') : bytes[i];
    }
    return new String(
        bytes, 0, Math.min(bytes.length, LONGEST_NAME_BYTES), StandardCharsets.ISO_8859_1);
  }

  static String verb(List<String> opening) {
    return opening.isEmpty() ? "" : opening.get(0);
  }
}
